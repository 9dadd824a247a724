import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import type { OutputShape, RobotShape } from "../compiler/shape.js";
import type { Leaf } from "../runtime/leaf.js";
import type { RobotExtension } from "../runtime/robot.js";
import type { Board } from "./board.js";
import { DEFAULT_BOARD, findBoard } from "./boards.js";
import type { Config } from "./config.js";
import { fillDefaults, type ResolvedConfig, type ResolvedOutput } from "./defaults.js";
import { leavesOf } from "./leaves.js";
import { isFile, moduleLoader, shortPath } from "./user-modules.js";
import { validateConfig } from "./validate.js";

export type { ResolvedConfig };

export const CONFIG_FILE = "espalier.config.ts";

/** How long past its turn a sonar may stay silent. */
const SONAR_GRACE_MS = 250;

export interface Project {
  readonly root: string;
  /** Missing if there is no config, and this is the default robot. */
  readonly configFile?: string;
  readonly config: ResolvedConfig;
  readonly board: Board;
  readonly shape: RobotShape;
  readonly makeExtension?: () => RobotExtension;
}

export interface ProjectOptions {
  /** A file or folder from which to look upwards for the config. By default, the working one. */
  from?: string;
  /** The config file, instead of looking for it. */
  config?: string;
}

/** The robot that `espalier init` sets up on a board. */
export function defaultConfig(board: Board = DEFAULT_BOARD): Config {
  return { board: board.id, ...board.wiring };
}

/** Loads the nearest project. Where there is none, gives the default robot without leaves. */
export async function loadProject({ from = ".", config }: ProjectOptions = {}): Promise<Project> {
  const configFile = config === undefined ? findConfig(resolve(from)) : resolve(config);
  if (!configFile) {
    const project = resolveProject(defaultConfig());
    return { ...project, config: { ...project.config, leaves: undefined, robot: undefined } };
  }
  const root = dirname(configFile);
  const load = moduleLoader(root);
  const project = build(load(configFile).default, root, shortPath(configFile));
  const { leaves, robot } = project.config;
  return {
    ...project,
    configFile,
    shape: shapeOf(project.config, leaves ? leavesOf(load(leaves), shortPath(leaves)) : new Map()),
    makeExtension: robot ? extensionMaker(load(robot).default, shortPath(robot)) : undefined,
  };
}

/** `loadProject` for commands that touch a real robot, whose wiring must not be guessed. */
export async function requireProject(options: ProjectOptions = {}): Promise<Project> {
  const project = await loadProject(options);
  if (project.configFile) return project;
  throw new UserError(
    `There is no ${CONFIG_FILE} here or in a folder above. Make a project with \`espalier init\`, or name a config with --config.`,
  );
}

/** A project from a config in memory. */
export function resolveProject(
  config: Config,
  options: { root?: string; leaves?: ReadonlyMap<string, Leaf> | Record<string, Leaf> } = {},
): Project {
  const { root = ".", leaves = {} } = options;
  const project = build(config, resolve(root), "The config");
  const exports = leaves instanceof Map ? Object.fromEntries(leaves) : leaves;
  return { ...project, shape: shapeOf(project.config, leavesOf(exports, "The leaves")) };
}

function findConfig(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (isFile(join(folder, CONFIG_FILE))) return join(folder, CONFIG_FILE);
    if (dirname(folder) === folder) return undefined;
  }
}

function build(config: unknown, root: string, label: string): Omit<Project, "shape"> {
  validateConfig(config, label);
  const board = findBoard(config.board);
  if (config.emitter === "thumb" && !board.thumb) {
    throw new UserError(
      `${label}: \`emitter\` is "thumb", but the ${board.name} is no ARM board. It takes "js".`,
    );
  }
  return { root, board, config: fillDefaults(config, board, root) };
}

function extensionMaker(exported: unknown, file: string): () => RobotExtension {
  if (typeof exported === "function") return exported as () => RobotExtension;
  throw new UserError(
    `${file}: The default export must be a function that returns the robot's additions.`,
  );
}

function shapeOf(config: ResolvedConfig, leaves: ReadonlyMap<string, Leaf>): RobotShape {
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
    leaves,
  };
}

function outputShape(name: string, { type, safe }: ResolvedOutput): OutputShape {
  const max = { digital: 1, pwm: 100, servo: 180 }[type];
  return { name, type: type === "digital" ? "bool" : "int", min: 0, max, safe: Number(safe) };
}
