import { counted } from "../base/words.js";
import { formatSeconds } from "./marks.js";
import { oneLine } from "./terminal.js";
import { treeLines } from "./tree-text.js";
import type { Parting, ShownReplay } from "../desk/recording/replay.js";
import type { Note } from "../desk/scene.js";

const MOST_TREE_LINES = 40;

/** All that `espalier replay` says. */
export function describeReplay(replay: ShownReplay, colour: boolean): string {
  const { parting } = replay;
  const lines = (notes: Note[]): string[] => notes.map(({ text }) => text);
  return [
    ...lines([...circumstances(replay), verdict(replay)]),
    ...(parting ? [...drawParting(replay, parting, colour), ...lines(caveats(parting))] : []),
  ].join("\n");
}

/** The same for a page, which draws the tree in its own way. */
export function replayNotes(replay: ShownReplay): Note[] {
  const { parting } = replay;
  return [verdict(replay), ...(parting ? caveats(parting) : []), ...circumstances(replay)];
}

function circumstances({ run, ticks, gaps, droppedTicks, isEdited }: ShownReplay): Note[] {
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

function caveats({ approximate }: Parting): Note[] {
  const texts = ["From there on, the readings are those of a robot that did something else."];
  if (approximate) {
    texts.push(
      "This may be no real difference: the tree's form has changed, so it joined the run part-way\n" +
        "with all its nodes at rest. For an exact replay, record from before the robot starts.",
    );
  }
  return texts.map((text) => ({ tone: "caveat", text }));
}

function drawParting({ run }: ShownReplay, { tick }: Parting, colour: boolean): string[] {
  const { statuses, values } = run.frames[tick];
  const variables = run.variables.map(({ name }, i) => `${name} ${values[i]}`);
  const tree = treeLines(run.nodes, { statuses, colour, height: MOST_TREE_LINES });
  return ["", ...tree, "", oneLine(variables.join(", "))];
}
