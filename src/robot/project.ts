import { UserError } from "../base/errors.js";
import type { Workspace } from "../base/files.js";
import type { Board } from "../chips/board.js";
import type { OutputShape, RobotShape } from "../compiler/shape.js";
import type { RobotExtension } from "../runtime/robot.js";
import { DEFAULT_BOARD, findBoard } from "./boards.js";
import type { Config } from "./config.js";
import { fillDefaults, type ResolvedConfig, type ResolvedOutput } from "./defaults.js";
import { validateConfig } from "./validate.js";

/** How long past its turn a sonar may stay silent. */
const SONAR_GRACE_MS = 250;

export interface Project {
  readonly files: Workspace;
  readonly root: string;
  /** Missing if there is no config, and this is the default robot. */
  readonly configFile?: string;
  readonly config: ResolvedConfig;
  readonly board: Board;
  readonly shape: RobotShape;
  readonly makeExtension?: () => RobotExtension;
}

/** The robot that `espalier init` sets up on a board. */
export function defaultConfig(board: Board = DEFAULT_BOARD): Config {
  return { board: board.id, ...board.wiring };
}

/** Checks a config, and gives the project that it describes, as yet without leaves. */
export function projectOf(files: Workspace, config: unknown, root: string, label: string): Project {
  validateConfig(config, label);
  const board = findBoard(config.board);
  if (config.emitter === "thumb" && !board.thumb) {
    throw new UserError(
      `${label}: \`emitter\` is "thumb", but the ${board.name} is no ARM board. It takes "js".`,
    );
  }
  const resolved = fillDefaults(files, config, board, root);
  return { files, root, board, config: resolved, shape: shapeOf(resolved) };
}

function shapeOf(config: ResolvedConfig): RobotShape {
  const sonars = Object.entries(config.sonars);
  const deadAfterMs = sonars.length * config.pingGapMs + SONAR_GRACE_MS;
  return {
    tickMs: config.tickMs,
    once: config.once,
    sonars: sonars.map(([name, { maxMm, optional }]) => ({ name, maxMm, deadAfterMs, optional })),
    inputs: Object.entries(config.inputs).map(([name, { type }]) => ({
      name,
      type: type === "digital" ? "bool" : "int",
    })),
    outputs: Object.entries(config.outputs).map(([name, output]) => outputShape(name, output)),
    leaves: new Map(),
  };
}

function outputShape(name: string, { type, safe }: ResolvedOutput): OutputShape {
  const max = { digital: 1, pwm: 100, servo: 180 }[type];
  return { name, type: type === "digital" ? "bool" : "int", min: 0, max, safe: Number(safe) };
}
