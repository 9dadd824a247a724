import { counted } from "../base/words.js";
import { formatSeconds } from "./marks.js";
import { oneLine } from "./terminal.js";
import { treeLines } from "./tree-text.js";
import type { Parting, ShownReplay } from "../desk/recording/replay.js";

const MOST_TREE_LINES = 40;

/** All that `espalier replay` says. */
export function describeReplay(replay: ShownReplay, colour: boolean): string {
  const { run, ticks, gaps, droppedTicks, parting, runningTicks } = replay;
  const span = `${counted(ticks.length, "tick")} (${formatSeconds(ticks.at(-1)?.ms ?? 0)})`;
  const faults = run.frames.flatMap(({ ms, events = [] }) =>
    events
      .filter(({ kind }) => kind === "fault")
      .map(({ text }) => `Fault at ${formatSeconds(ms)}: ${oneLine(text)}`),
  );
  const agreement =
    runningTicks > 0
      ? "The tree does what the robot did in every recorded tick."
      : "The robot was stopped throughout, so there is nothing to compare.";
  return [
    `Replayed ${span} through ${oneLine(run.title)}${replay.isEdited ? ", which is not the text that the robot ran" : ""}.`,
    gaps > 0
      ? `About ${counted(droppedTicks, "tick")} in ${counted(gaps, "gap")} are missing. After each gap the tree takes the robot's state.`
      : "No ticks were dropped.",
    ...faults,
    ...(parting ? describeParting(replay, parting, colour) : [agreement]),
  ].join("\n");
}

function describeParting({ run }: ShownReplay, parting: Parting, colour: boolean): string[] {
  const { statuses, values } = run.frames[parting.tick];
  const variables = run.variables.map(({ name }, i) => `${name} ${values[i]}`);
  const lines = [
    `They part at tick ${parting.tick}, ${formatSeconds(parting.ms)} in. ${parting.reason}`,
    "",
    ...treeLines(run.nodes, { statuses, colour, height: MOST_TREE_LINES }),
    "",
    oneLine(variables.join(", ")),
    "From there on, the readings are those of a robot that did something else.",
  ];
  if (parting.approximate) {
    lines.push(
      "This may be no real difference: the tree's form has changed, so it joined the run part-way",
      "with all its nodes at rest. For an exact replay, record from before the robot starts.",
    );
  }
  return lines;
}
