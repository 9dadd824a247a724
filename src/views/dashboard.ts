import { formatSeconds } from "./marks.js";
import { oneLine, paint } from "./terminal.js";
import { statusLegend, treeLines } from "./tree-text.js";
import type { Frame, Scene } from "../desk/scene.js";
import type { Vitals } from "../link/monitor/monitor.js";

export interface View {
  readonly scene: Scene;
  readonly frame: Frame;
  readonly vitals: Vitals;
}

const SIDE_WIDTH = 34;
const NAME_WIDTH = 16;
const STATE_COLOURS = {
  running: "green",
  stopped: "yellow",
  held: "yellow",
  fault: "red",
} as const;

/** The variables, less the gauges' own, which are shown in words. */
function variables({ scene, frame }: View): [name: string, text: string][] {
  const isGauge = (name: string) =>
    scene.gauges.some((gauge) => gauge.name === name.replace(/\.(age|dead)$/, ""));
  return scene.variables.flatMap(({ name }, i): [string, string][] =>
    isGauge(name) || name.startsWith("motors.") ? [] : [[name, `${frame.values[i]}`]],
  );
}

function timingOf({ ticks, lateTicks, droppedTicks, tickMs, tickTookMs }: Vitals): string {
  return `tick ${ticks} took ${tickTookMs.toFixed(1)} of ${tickMs} ms, ${lateTicks} late, ${droppedTicks} not seen`;
}

/** The robot in one line, for a pipe or a file. */
export function summaryLine(view: View): string {
  const { scene, frame, vitals } = view;
  const running = scene.nodes.filter(
    ({ children }, node) => children.length === 0 && frame.statuses[node] === "running",
  );
  const parts = [
    frame.state.text + running.map(({ name, label }) => ` ${label ?? name}`).join(","),
    `motors ${frame.motors.left} ${frame.motors.right}`,
    ...[...vitals.readings, ...variables(view)].map((pair) => pair.join(" ")),
    timingOf(vitals),
  ];
  return oneLine(`${formatSeconds(frame.ms)}  ${parts.join("; ")}`);
}

/** The whole screen, with `footer` as its last lines. */
export function dashboard(
  view: View,
  footer: readonly string[],
  { width, height, colour }: { width: number; height: number; colour: boolean },
  isStale: boolean,
): string[] {
  const { scene, frame, vitals } = view;
  const { kind, text, why = "" } = frame.state;
  const state = isStale ? `last seen ${text}` : text;
  const top = [
    paint(oneLine(`${scene.title}, ${scene.subtitle}`, width), "bold", colour),
    `${paint(state, STATE_COLOURS[kind], colour)}   ${timingOf(vitals)}`,
    paint(oneLine(why, width), STATE_COLOURS[kind], colour),
  ];
  const bottom = [statusLegend(colour), ...footer.map((line) => oneLine(line, width))];
  const rows = Math.max(1, height - top.length - bottom.length);

  const side = [
    ["left motor", `${frame.motors.left} %`],
    ["right motor", `${frame.motors.right} %`],
    ...vitals.readings,
    ["", ""],
    ...variables(view),
  ].map(([name, text]) => oneLine(name, NAME_WIDTH - 1).padEnd(NAME_WIDTH) + text);
  if (side.length > rows) side[rows - 1] = `${side.length - rows + 1} more: see --web`;
  const { statuses } = frame;
  const tree = treeLines(scene.nodes, {
    statuses,
    colour,
    width: width - SIDE_WIDTH,
    height: rows,
  });
  const middle = Array.from(
    { length: rows },
    (_, row) => oneLine(side[row] ?? "", SIDE_WIDTH - 2).padEnd(SIDE_WIDTH) + (tree[row] ?? ""),
  );
  return [...top, ...middle, ...bottom];
}
