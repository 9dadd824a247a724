import { stepCycles } from "../compiler/step-cycles.js";
import { channelsOf, devicesOf, type Device } from "../devices/devices.js";
import { Call, Phase } from "../runtime/abi.js";
import type { BuiltTree } from "./built-tree.js";
import type { Firmware } from "./firmware.js";
import type { Project } from "./project.js";

/** In cycles, as measured on the emulated RP2040. */
const PRICES = {
  /** Espruino's timer, and what a tick does round the step. */
  tick: { machineCode: 19_000, javaScript: 64_000 },
  /** Before a sleep of over 10 ms, Espruino counts a twentieth of its variables. */
  longSleepPerVariable: 0.7,
  drive: { machineCode: 400, javaScript: 240_000 },
  output: { machineCode: 200, javaScript: 70_000 },
  /** A reading that is taken on every tick. */
  sense: { machineCode: 200, javaScript: 55_000 },
  /** A reading that comes by itself, as an echo does. */
  ping: { machineCode: 5000, javaScript: 380_000 },
  /** A call of a leaf, and each value that goes in or out. */
  leaf: { machineCode: 9000, javaScript: 20_000 },
  argument: { machineCode: 4000, javaScript: 10_000 },
  inputInContext: 13_000,
  result: { machineCode: 4000, javaScript: 45_000 },
  perToken: 1100,
  /** The black box: for each tick, each reading, each call of a leaf, and each command. */
  log: {
    tick: { machineCode: 200, javaScript: 210_000 },
    reading: { machineCode: 100, javaScript: 30_000 },
    leaf: { machineCode: 400, javaScript: 240_000 },
    command: { machineCode: 200, javaScript: 280_000 },
  },
};
/** For a leaf whose code the build cannot see in one place. */
const USUAL_TOKENS = 30;
const SHORT_SLEEP_MS = 10;

export interface CpuShare {
  /** Of a tick that calls no leaf and changes no motor. 1 is all the time that there is. */
  readonly quiet: number;
  /** Of the dearest way through the tree, which it may never take. */
  readonly busiest: number;
  /** The same, were the leaves free. */
  readonly withoutLeaves: number;
}

type Kind = "machineCode" | "javaScript";

/** Estimates how much of the board's time the project takes, if its chip is like an RP2040. */
export function cpuShare(project: Project, firmware: Firmware, tree: BuiltTree): CpuShare {
  const { board, shape, config } = project;
  const kind: Kind = firmware.machineCodeBytes ? "machineCode" : "javaScript";
  const inScript = new Set(firmware.inJavaScript.flatMap(channelsOf).map(({ name }) => name));
  const kindOf = (channel: { name: string }): Kind =>
    inScript.has(channel.name) ? "javaScript" : kind;

  const kindOfDevice = ({ path }: Device): Kind =>
    firmware.inJavaScript.some((each) => each.path.join() === path.join()) ? "javaScript" : kind;
  const selfPriced = devicesOf(project).filter((device) => device.kind.cycles);
  const priced = new Set(selfPriced.flatMap(channelsOf).map(({ name }) => name));
  const sensors = shape.sensors.filter(({ name }) => !priced.has(name));
  const polled = sensors.filter(({ ranging, stale }) => !(ranging && stale));
  const pinged = sensors.find((sensor) => !polled.includes(sensor));
  const logged = (what: keyof typeof PRICES.log): number =>
    firmware.logBytes > 0 ? PRICES.log[what][kind] : 0;
  const tick =
    PRICES.tick[kind] +
    logged("tick") +
    logged("reading") * shape.sensors.length +
    (shape.tickMs > SHORT_SLEEP_MS ? PRICES.longSleepPerVariable * board.variables : 0) +
    selfPriced.reduce((sum, device) => sum + device.kind.cycles!(device)[kindOfDevice(device)], 0) +
    polled.reduce((sum, sensor) => sum + PRICES.sense[kindOf(sensor)], 0) +
    (pinged ? (PRICES.ping[kindOf(pinged)] * shape.tickMs) / config.pingGapMs : 0);

  const output = Math.max(0, ...shape.outputs.map((each) => PRICES.output[kindOf(each)]));
  const devicePrice = (call: Call): number => {
    if (call !== Call.Drive && call !== Call.Output) return 0;
    return (call === Call.Drive ? PRICES.drive[kind] : output) + logged("command");
  };
  const leafNames = [...shape.leaves.keys()];
  const withLeaves = (call: Call): number => {
    if (call < Call.FirstLeaf) return devicePrice(call);
    const use = Math.floor((call - Call.FirstLeaf) / Phase.Count);
    const name = leafNames[tree.compiled.manifest.uses[use]];
    return leafPrice(project, firmware, name, kind) + logged("leaf");
  };

  const shareWith = (priceOf: (call: Call) => number): number => {
    const { compiled, image } = tree;
    const { most } = stepCycles(compiled.program, image.emitter, image.emitted, { tick, priceOf });
    return most / (1000 * board.megahertz * shape.tickMs);
  };
  return {
    quiet: shareWith(() => 0),
    withoutLeaves: shareWith(devicePrice),
    busiest: shareWith(withLeaves),
  };
}

/** Its own lines count once each, and what they call counts nothing. */
function leafPrice({ shape }: Project, { facts }: Firmware, name: string, kind: Kind): number {
  const { inputs = {}, outputs = {}, drives } = shape.leaves.get(name)!;
  const unwrapped = facts.unwrapped.get(name);
  const passing = unwrapped
    ? unwrapped.inputs.length * PRICES.argument[kind]
    : (Object.keys(inputs).length + 0.5) * PRICES.inputInContext;
  const results = Object.keys(outputs).length + (drives ? 1.5 : 0);
  const body = PRICES.perToken * (facts.lengths.get(name) ?? USUAL_TOKENS);
  return PRICES.leaf[kind] + passing + results * PRICES.result[kind] + body;
}

const percent = (share: number): string => `${Math.max(1, Math.round(100 * share))} %`;

export function describeShare({ quiet, busiest }: CpuShare): string {
  const usual = `about ${percent(quiet)}`;
  return percent(busiest) === percent(quiet)
    ? `${usual} (estimated)`
    : `${usual} in a quiet tick, and ${percent(busiest)} in the busiest (estimated)`;
}

/** A warning if ticks may come late, with what would cure that. */
export function cpuWarnings({ board, config }: Project, share: CpuShare): string[] {
  if (share.busiest <= 1) return [];
  const { tickMs, emitter } = config;
  const needMs = Math.ceil(share.busiest * tickMs);
  const slower = `Raise \`tickMs\` to ${needMs}`;
  const need = `an estimated ${percent(share.busiest)} of a tick of ${tickMs} ms`;
  if (share.withoutLeaves <= 1) {
    return [
      `The leaves may not keep up: with them the busiest tick takes ${need}. ${slower}, or let the tree do more of their work.`,
    ];
  }
  const thumb = emitter === "js" && board.thumb ? ', or use `emitter: "thumb"`' : "";
  return [`The ${board.name} may not keep up: the busiest tick takes ${need}. ${slower}${thumb}.`];
}
