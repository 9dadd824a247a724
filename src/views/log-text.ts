import { counted } from "../base/words.js";
import { placeOf } from "../desk/frames.js";
import type { Frame, Run } from "../desk/scene.js";
import type { FetchedLog } from "../link/black-box/fetch.js";
import { formatSeconds, nodeText } from "./marks.js";
import { oneLine } from "./terminal.js";

const MOST_LINES = 40;
/** With nothing new to tell, the readings are given this often. */
const QUIET_MS = 1000;

/** The first lines of what `espalier log` says: which run it is, and what to bear in mind. */
export function introduceLog({ run, origin, startMs }: FetchedLog): string[] {
  const ms = run.frames.at(-1)?.ms ?? 0;
  const span = `${formatSeconds(ms)} (${counted(run.frames.length, "tick")})`;
  const extent = startMs > 0 ? `The last ${span}` : `All ${span}`;
  const notes = (run.notes ?? []).map(({ text }) => text);
  return [`${extent} of a run of ${run.title}, ${origin}.`, ...notes].map((line) => oneLine(line));
}

/** A run from the black box in words. Its times are since the start. */
export function describeLog(log: FetchedLog): string {
  const { run, startMs } = log;
  const story = storyOf(run);
  const told = shortened(story).map(
    ({ ms, text }) => `${formatSeconds(startMs + ms).padStart(9)}  ${oneLine(text)}`,
  );
  const leftOut = story.length - told.length;
  const omission = `(${counted(leftOut, "earlier line")} left out. \`--output\` keeps every tick.)`;
  const ranges = rangesOf(run).map((line) => oneLine(line));
  return [introduceLog(log), [...(leftOut > 0 ? [omission] : []), ...told], ranges]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

interface Line {
  readonly ms: number;
  readonly text: string;
  readonly isEvent: boolean;
}

/** The last lines. A tree that changes branch on every tick must not push out its events. */
function shortened(story: readonly Line[]): Line[] {
  const last = (isEvent: boolean) =>
    story.filter((it) => it.isEvent === isEvent).slice(-MOST_LINES);
  const kept = new Set([...last(true), ...last(false)]);
  return story.filter((line) => kept.has(line));
}

function storyOf(run: Run): Line[] {
  const parents = new Map(run.nodes.flatMap(({ children }, id) => children.map((it) => [it, id])));
  const story: Line[] = [];
  let told = { doing: "", ms: -Infinity };
  for (const frame of run.frames) {
    const { ms, events = [] } = frame;
    const doing = doingIn(run, frame, parents);
    if (doing !== told.doing || ms - told.ms >= QUIET_MS || frame === run.frames.at(-1)) {
      const news = doing === told.doing ? "..." : doing;
      story.push({ ms, text: `${news}  ${readingsIn(run, frame)}`, isEvent: false });
      told = { doing, ms };
    }
    for (const { kind, text } of events)
      story.push({ ms, text: `${kind}: ${text}`, isEvent: true });
  }
  return story;
}

/** The nodes that are running, or else the last that was ticked, each under its named branches. */
function doingIn({ nodes }: Run, frame: Frame, parents: ReadonlyMap<number, number>): string {
  const { statuses, state } = frame;
  if (state.kind === "stopped" || state.kind === "fault") return state.text;
  const ticked = [...nodes.keys()].filter((id) => !["idle", "halted"].includes(statuses[id]));
  const ends = ticked.filter(
    (id) =>
      statuses[id] === "running" && !nodes[id].children.some((it) => statuses[it] === "running"),
  );
  const branches = (ends.length > 0 ? ends : ticked.slice(-1)).map((id) => {
    const path = [nodeText(nodes[id])];
    for (let above = parents.get(id); above !== undefined; above = parents.get(above)) {
      const { label, kind, name } = nodes[above];
      if (label || kind === "subtree") path.unshift(label ?? name);
    }
    return `${placeOf(nodes[id])} ${path.join(" > ")}`;
  });
  const held = state.kind === "held" ? [`held: ${state.why ?? state.text}`] : [];
  return [...branches, ...held].join("; ");
}

/** The sensors, by their places among the variables. Ages say little, and deaths are told apart. */
function sensorsOf({ variables, gauges }: Run) {
  return variables.flatMap(({ name, role }, place) => {
    if (role !== "sensor" || /\.(age|dead)$/.test(name)) return [];
    const unit = gauges.find((gauge) => gauge.name === name)?.unit;
    const dead = variables.findIndex((each) => each.name === `${name}.dead`);
    return { name, place, dead, unit: unit ? ` ${unit}` : "" };
  });
}

function readingsIn(run: Run, { values, motors }: Frame): string {
  const readings = sensorsOf(run).map(({ name, place, dead, unit }) =>
    values[dead] ? `${name} dead` : `${name} ${values[place]}${unit}`,
  );
  return `[${[...readings, `motors ${motors.left} ${motors.right}`].join(", ")}]`;
}

function rangesOf(run: Run): string[] {
  return sensorsOf(run).map(({ name, place, dead, unit }) => {
    const alive = run.frames.filter(({ values }) => !values[dead]);
    const read = alive.map(({ values }) => values[place]).sort((a, b) => Number(a) - Number(b));
    if (read.length === 0) return `${name} was dead throughout.`;
    const [least, most] = [read[0], read.at(-1)];
    const both = typeof least === "boolean" ? "false and true" : `from ${least} to ${most}`;
    const deadTicks = run.frames.length - alive.length;
    const silence = deadTicks > 0 ? `, and was dead for ${counted(deadTicks, "tick")}` : "";
    return `${name} read ${least === most ? least : both}${unit}${silence}.`;
  });
}
