import { resolve } from "pathe";
import type { Workspace } from "../base/files.js";
import type { Board } from "../chips/board.js";
import { DEFAULT_TICK_MS } from "../compiler/shape.js";
import type { Body } from "../world/chassis.js";
import { isCramped } from "./boards.js";
import type { Config, PoolSizes } from "./config.js";
import type {
  InputConfig,
  MotorConfig,
  MotorTuning,
  OutputConfig,
  PinName,
  SonarConfig,
} from "./hardware.js";

export type ResolvedMotor = MotorConfig & Required<MotorTuning>;
export type ResolvedSonar = SonarConfig & Required<Omit<SonarConfig, "at">>;
export type ResolvedInput = InputConfig &
  (
    | { type: "digital"; pull: "up" | "down" | "none"; invert: boolean }
    | { type: "analog"; min: number; max: number }
  );
export type ResolvedOutput = OutputConfig &
  ({ type: "digital"; invert: boolean; safe: boolean } | { type: "pwm" | "servo"; safe: number });

/** A config with its defaults filled in and its paths made absolute. */
export interface ResolvedConfig extends Config {
  tree: string;
  tickMs: number;
  once: boolean;
  emitter: "thumb" | "js";
  motors: { left: ResolvedMotor; right: ResolvedMotor };
  sonars: Record<string, ResolvedSonar>;
  pingGapMs: number;
  inputs: Record<string, ResolvedInput>;
  outputs: Record<string, ResolvedOutput>;
  button?: { pin: PinName; pressed: "low" | "high" };
  bluetoothConsole: boolean;
  pools: PoolSizes;
  body: Body;
}

const MOTOR: Required<MotorTuning> = { invert: false, trim: 0, minDuty: 0, idle: "coast" };
const SONAR = { maxMm: 4000, echoVolts: 5, optional: false } as const;
const INPUT = { digital: { pull: "none", invert: false }, analog: { min: 0, max: 100 } } as const;
const OUTPUT = { digital: { invert: false, safe: false }, pwm: { safe: 0 }, servo: { safe: 90 } };
const BODY: Body = { radiusMm: 80, wheelBaseMm: 130, topSpeedMmPerSecond: 400, motorLagMs: 80 };

/** Like a spread, except that a key set to `undefined` takes its default. */
function fill<Defaults extends object, Given extends object>(defaults: Defaults, given?: Given) {
  const entries = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(entries) } as Given & Defaults;
}

function mapValues<From, To>(record: Record<string, From> = {}, change: (value: From) => To) {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

/** JavaScript takes more room than Thumb code, and gets as much as the board can spare. */
function defaultPools(board: Board, emitter: "thumb" | "js"): PoolSizes {
  const scriptRoom = board.variables * board.variableBytes >= 48 * 1024 ? 12 * 1024 : 4096;
  const code = emitter === "thumb" ? 3072 : scriptRoom;
  return isCramped(board)
    ? { nodes: 32, blackboard: 16, refs: 2, code }
    : { nodes: 128, blackboard: 64, refs: 8, code };
}

export function fillDefaults(
  files: Workspace,
  config: Config,
  board: Board,
  root: string,
): ResolvedConfig {
  const emitter = config.emitter ?? (board.thumb ? "thumb" : "js");
  const module = (given: string | undefined, usual: string) =>
    given || files.has(resolve(root, usual)) ? resolve(root, given ?? usual) : undefined;
  return {
    ...fill(
      { tickMs: DEFAULT_TICK_MS, once: false, pingGapMs: 60, bluetoothConsole: false },
      config,
    ),
    tree: resolve(root, config.tree ?? "trees/main.btc"),
    leaves: module(config.leaves, "leaves.ts"),
    robot: module(config.robot, "robot.ts"),
    emitter,
    motors: { left: fill(MOTOR, config.motors.left), right: fill(MOTOR, config.motors.right) },
    sonars: mapValues(config.sonars, (sonar) => fill(SONAR, sonar) as ResolvedSonar),
    inputs: mapValues(config.inputs, (input) => fill(INPUT[input.type], input) as ResolvedInput),
    outputs: mapValues(config.outputs, (each) => fill(OUTPUT[each.type], each) as ResolvedOutput),
    button: config.button && { pin: config.button.pin, pressed: config.button.pressed ?? "low" },
    pools: fill(defaultPools(board, emitter), config.pools),
    body: fill(BODY, config.body),
  };
}
