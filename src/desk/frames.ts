import { inspect } from "../base/inspect.js";
import { shortPath } from "../base/paths.js";
import { formatSpan } from "../base/span.js";
import { isDead } from "../compiler/channels.js";
import type { CompiledTree } from "../compiler/compile.js";
import { holderAmong } from "../compiler/parts.js";
import type { MappedNode, MappedVariable } from "../compiler/tree-map.js";
import { Slot } from "../runtime/abi.js";
import type { Fault } from "../runtime/machine.js";
import { faultError } from "./mock/fault.js";
import { describeBreach } from "./mock/rule-watch.js";
import type { LogEntry, TreeRun } from "./mock/tree-run.js";
import type { Frame, RobotState, RunEvent, Scene, Value } from "./scene.js";

/** The viewer shows the clock and the motors in its own way. */
const SHOWN_APART = new Set(["now", "motors.left", "motors.right"]);

function listedVariables({ map }: CompiledTree): MappedVariable[] {
  return map.variables.filter(({ name }) => !SHOWN_APART.has(name));
}

function deadFlags({ shape }: CompiledTree): string[] {
  return shape.sensors.flatMap(({ name, stale }) => (stale ? `${name}.dead` : []));
}

/** A compiled tree as the viewer needs it. */
export function sceneOf(compiled: CompiledTree, title: string, subtitle: string): Scene {
  const { map, shape } = compiled;
  return {
    title,
    subtitle,
    nodes: map.nodes.map(withShortPath),
    variables: [
      ...listedVariables(compiled).map(({ name, role, type }) => ({ name, role, type })),
      ...deadFlags(compiled).map((name) => ({ name, role: "sensor", type: "bool" }) as const),
    ],
    gauges: shape.sensors.flatMap(({ name, unit, min, max, ranging }) =>
      unit ? { name, unit, min, max, ranging } : [],
    ),
  };
}

/** The tick that has just run. It takes the run's logs. */
export function frameOf(run: TreeRun, ms: number): Frame {
  const { compiled, statuses, pool } = run;
  const events = run.takeLogs().map((log): RunEvent => ({ kind: "log", text: logText(log) }));
  for (const breach of run.rules.breaches) {
    if (breach.isNew) events.push({ kind: "rule", text: describeBreach(breach) });
  }
  return {
    ms,
    statuses,
    values: [
      ...listedVariables(compiled).map(({ name }) => shownValue(run.get(name))),
      ...deadFlags(compiled).map((name) => shownValue(run.get(name))),
    ],
    state: stateOf(run),
    motors: { left: pool[Slot.Left], right: pool[Slot.Right] },
    events: events.length > 0 ? events : undefined,
  };
}

function stateOf({ compiled, machine, running, pool, rules }: TreeRun): RobotState {
  if (machine.fault) {
    const why = describeFault(machine.fault, compiled);
    return { kind: "fault", text: "stopped by a fault", why };
  }
  if (!running) return { kind: "stopped", text: "stopped" };
  const holding = rules.breaches.filter(({ rule }) => rule.kind !== "whenever");
  if (holding.length > 0) {
    const why = holding.map(describeBreach).join("; ");
    return { kind: "held", text: "running, but a broken rule holds the motors", why };
  }
  if (!pool[Slot.Held]) return { kind: "running", text: "running" };
  const { sensors } = compiled.shape;
  const dead = sensors.filter((sensor) => sensor.stale?.holdsMotors && isDead(sensor, pool));
  return {
    kind: "held",
    text: `running, but a dead ${holderAmong(sensors)} holds the motors`,
    why: `no answer from ${dead.map(({ name }) => name).join(", ")}`,
  };
}

export function logText({ text, values, missed }: LogEntry): string {
  const named = Object.entries(values).map(([name, value]) => `${name}=${shownValue(value)}`);
  return [text, ...named, missed > 0 ? `(and ${missed} before it)` : ""].join(" ").trim();
}

export function shownValue(value: unknown): Value {
  const isPlain = typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  return isPlain ? (value as Value) : inspect(value, 2);
}

function withShortPath(node: MappedNode): MappedNode {
  return { ...node, span: { ...node.span, file: shortPath(node.span.file) } };
}

export function placeOf(node: MappedNode): string {
  return formatSpan(withShortPath(node).span);
}

/** A fault in words, after the place in the tree if that is known. */
export function describeFault(fault: Fault, { map }: CompiledTree): string {
  return faultError(fault, { ...map, nodes: map.nodes.map(withShortPath) }).message;
}
