import { counted, listOf } from "../base/words.js";
import { describeBroken } from "../desk/broken-rules.js";
import { formatSeconds } from "./marks.js";
import { oneLine } from "./terminal.js";
import { frameLines } from "./frame-text.js";
import type { Parting, ShownReplay } from "../desk/recording/replay.js";
import type { Note } from "../desk/scene.js";

/** All that `espalier replay` says. */
export function describeReplay(replay: ShownReplay, colour: boolean): string {
  const { run, parting, brokenRules } = replay;
  const lines = (notes: Note[]): string[] => notes.map(({ text }) => text);
  return [
    ...lines([...circumstances(replay), verdict(replay)]),
    ...(parting
      ? [...frameLines(run, run.frames[parting.tick], colour), ...lines(caveats(replay, parting))]
      : []),
    ...lines(breaches(replay)),
    ...brokenRules.slice(0, 1).flatMap(({ ms }) =>
      frameLines(
        run,
        run.frames.find((frame) => frame.ms === ms)!,
        colour,
      ),
    ),
  ].join("\n");
}

/** The same for a page, which draws the tree in its own way. */
export function replayNotes(replay: ShownReplay): Note[] {
  const { parting } = replay;
  return [
    ...breaches(replay),
    verdict(replay),
    ...(parting ? caveats(replay, parting) : []),
    ...circumstances(replay),
  ];
}

function breaches({ brokenRules }: ShownReplay): Note[] {
  return brokenRules.map((broken) => {
    const text = `At ${formatSeconds(broken.ms)} ${oneLine(describeBroken(broken))}.`;
    return { tone: "bad", text, ms: broken.ms };
  });
}

function leafNotes({ leaves }: ShownReplay): Note[] {
  if (!leaves) return [];
  const ran =
    leaves.ran.length > 0 ? `Ran the real ${listOf(leaves.ran, "and")}.` : "No real leaf ran.";
  return [
    { tone: "plain", text: oneLine(ran) },
    ...Object.entries(leaves.recorded).map(([name, why]): Note => {
      return { tone: "caveat", text: oneLine(`${name} gave its recorded answers: ${why}.`) };
    }),
  ];
}

function circumstances(replay: ShownReplay): Note[] {
  const { run, ticks, gaps, droppedTicks, isEdited } = replay;
  const span = `${counted(ticks.length, "tick")} (${formatSeconds(ticks.at(-1)?.ms ?? 0)})`;
  const faults = run.frames.flatMap(({ ms, events = [] }) =>
    events
      .filter(({ kind }) => kind === "fault")
      .map(({ text }): Note => {
        return { tone: "caveat", text: `Fault at ${formatSeconds(ms)}: ${oneLine(text)}`, ms };
      }),
  );
  return [
    {
      tone: isEdited ? "caveat" : "plain",
      text: `Replayed ${span} through ${oneLine(run.title)}${isEdited ? ", which is not the text that the robot ran" : ""}.`,
    },
    gaps > 0
      ? {
          tone: "caveat",
          text: `About ${counted(droppedTicks, "tick")} in ${counted(gaps, "gap")} are missing. After each gap the tree takes the robot's state.`,
        }
      : { tone: "plain", text: "No ticks were dropped." },
    ...leafNotes(replay),
    ...faults,
  ];
}

function verdict({ parting, runningTicks }: ShownReplay): Note {
  if (parting) {
    const { tick, ms, reason } = parting;
    const text = `They part at tick ${tick}, ${formatSeconds(ms)} in. ${reason}`;
    return { tone: "bad", text, ms };
  }
  return runningTicks > 0
    ? { tone: "good", text: "The tree does what the robot did in every recorded tick." }
    : { tone: "caveat", text: "The robot was stopped throughout, so there is nothing to compare." };
}

function caveats({ isEdited }: ShownReplay, { approximate }: Parting): Note[] {
  const texts = ["From there on, the readings are those of a robot that did something else."];
  if (approximate && !isEdited) {
    texts.push(
      "This may be no real difference: the recording begins part-way through the run, and has\n" +
        "nothing of what the leaves remembered by then.",
    );
  } else if (approximate) {
    texts.push(
      "This may be no real difference: the tree's form has changed, so it joined the run part-way\n" +
        "with all its nodes at rest. For an exact replay, record from before the robot starts.",
    );
  }
  return texts.map((text) => ({ tone: "caveat", text }));
}
