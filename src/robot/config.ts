/** `espalier.config.ts`. Units are whole millimetres, milliseconds and percent. */

import { resolve } from "pathe";
import type { ListedBoard } from "../../boards/listed.js";
import { UserError } from "../base/errors.js";
import type { Workspace } from "../base/files.js";
import {
  checked,
  flag,
  isRecord,
  object,
  oneOf,
  optional,
  refuseIfAny,
  rule,
  text,
  whole,
  type Checked,
  type Given,
} from "../base/schema.js";
import { isCramped, type Board } from "../chips/board.js";
import type { Emitter } from "../compiler/emit.js";
import { DEFAULT_TICK_MS } from "../compiler/shape.js";
import { WIRING } from "../devices/devices.js";
import { SIDES } from "../devices/device.js";
import { BODY } from "../world/body.js";
import { boardChoice, findBoard } from "./boards.js";
import { kitChoice, withKit, type Changes, type KitId } from "./kits.js";
import { moduleSettings } from "./module-settings.js";

const file = text("a file's path");

/** What the runtime allocates at boot. */
const POOLS = {
  /** Words of node state. */
  nodes: optional(whole(0, 16_000, "words")),
  /** Words of variables. */
  blackboard: optional(whole(0, 16_000, "words")),
  /** Variables and literals of type `ref`. */
  refs: optional(whole(0, 1000)),
  /** Bytes of generated code. */
  code: optional(whole(256, 262_144, "bytes")),
  /** Bytes of the black box's ring. With 0 the firmware has no black box. */
  log: optional(
    rule<number>(
      "0, or a whole number of bytes from 1024 to 60000",
      (value) =>
        value === 0 ||
        (Number.isInteger(value) && Number(value) >= 1024 && Number(value) <= 60_000),
    ),
  ),
};

export const CONFIG = {
  /** A whole robot. The other keys then give only what differs from it. */
  kit: optional(kitChoice),
  /** A board's id from `espalier boards`, or a description of another. */
  board: boardChoice,
  ...WIRING,
  /** The tree that commands use when given none. */
  tree: optional(file, "trees/main.btc"),
  /** A module whose named exports are the project's leaves. */
  leaves: optional(file),
  /** A module whose default export is a function that makes the project's `RobotExtension`. */
  robot: optional(file),
  /** Where Espruino's modules come from. */
  modules: moduleSettings,
  /** The watchdog is kicked once a tick, and bites after two seconds. */
  tickMs: optional(whole(1, 500, "ms"), DEFAULT_TICK_MS),
  /** Stop when the root finishes, where the default is to start it again. */
  once: optional(flag, false),
  /** By default Thumb on ARM boards and JavaScript elsewhere. */
  emitter: optional(oneOf("thumb", "js")),
  /** Start this long after a clean power-up, without waiting for the button. */
  startAfterMs: optional(whole(0, 3_600_000, "ms")),
  /** Leave the console open to anyone in Bluetooth range. */
  bluetoothConsole: optional(flag, false),
  /** Leave an ESP board's console open to anyone on its Wi-Fi. */
  telnetConsole: optional(flag, false),
  /** Makes random choices repeat. By default each start takes a seed from the clock. */
  seed: optional(whole(0, 2 ** 31 - 1)),
  pools: optional(object(POOLS), {}),
  /** The robot's build, for the simulator and for moves. */
  body: optional(object(BODY), {}),
};

export type Config = Given<typeof CONFIG>;
/** A kit, and what differs from it. */
export type KitConfig = { kit: KitId } & Changes<Config>;
/** The pools that a tree must fit. */
export type PoolSizes = Record<Exclude<keyof typeof POOLS, "log">, number>;

/** A config with its defaults filled in and its paths made absolute. */
export type ResolvedConfig = Checked<typeof CONFIG> & { emitter: Emitter; pools: PoolSizes };

/** Gives `espalier.config.ts` its type. */
export function defineConfig(config: KitConfig): KitConfig;
export function defineConfig(config: Config): Config;
export function defineConfig(config: Config | KitConfig): Config | KitConfig {
  return config;
}

/** Throws a `UserError` that names every key at fault, and what each accepts. */
export function resolveConfig(
  files: Workspace,
  given: unknown,
  root: string,
  label: string,
): { config: ResolvedConfig; board: ListedBoard } {
  if (!isRecord(given)) {
    throw new UserError(`${label} has no config. Write \`export default defineConfig({ ... })\`.`);
  }
  const written = withKit(given, label);
  const config = checked(object(CONFIG), written, label);
  refuseIfAny(drivetrainProblems(written as Config), label);
  const board = findBoard(config.board);
  const { emitter = board.thumb ? "thumb" : "js" } = config;
  if (emitter === "thumb" && !board.thumb) {
    throw new UserError(
      `${label}: \`emitter\` is "thumb", but the ${board.name} is no ARM board. It takes "js".`,
    );
  }
  const module = (named: string | undefined, usual: string) =>
    named || files.has(resolve(root, usual)) ? resolve(root, named ?? usual) : undefined;
  const paths = {
    tree: resolve(root, config.tree),
    leaves: module(config.leaves, "leaves.ts"),
    robot: module(config.robot, "robot.ts"),
  };
  return {
    board,
    config: {
      ...config,
      ...paths,
      emitter,
      pools: { ...config.pools, ...poolsOn(board, emitter, config) },
    },
  };
}

/** JavaScript takes more room than Thumb code, and gets as much as the board can spare. */
function poolsOn(board: Board, emitter: Emitter, config: Checked<typeof CONFIG>): PoolSizes {
  const scriptRoom = board.variables * board.variableBytes >= 48 * 1024 ? 12 * 1024 : 4096;
  const share = isCramped(board) ? 1 / 4 : 1;
  const moves = config.motors.left.encoder ? 1 : 0;
  const {
    nodes = 128 * share + 64 * moves,
    blackboard = 64 * share + 8 * moves,
    refs = 8 * share,
    code = emitter === "thumb" ? 3072 + 4096 * moves : scriptRoom,
  } = config.pools;
  return { nodes, blackboard, refs, code };
}

/** Moves rest on the robot's real measurements, so these have no defaults for one that has encoders. */
function drivetrainProblems({ motors, body = {} }: Config): string[] {
  const lacking = SIDES.filter((side) => !motors[side].encoder);
  if (lacking.length === SIDES.length) return [];
  return [
    ...lacking.map(
      (side) => `\`motors.${side}.encoder\` is missing. Both wheels need one, or neither.`,
    ),
    ...(["wheelDiameterMm", "wheelBaseMm"] as const)
      .filter((key) => body[key] === undefined)
      .map((key) => `\`body.${key}\` is missing. Encoders need it, to turn counts into travel.`),
  ];
}
