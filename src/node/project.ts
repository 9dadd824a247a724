import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { CONFIG_FILE, projectIn } from "../desk/project-code.js";
import type { Config, KitConfig } from "../robot/config.js";
import { leavesOf } from "../robot/leaves.js";
import { defaultConfig, projectOf, type Project } from "../robot/project.js";
import type { Leaf } from "../runtime/leaf.js";
import { disk } from "./disk.js";
import { moduleLoader } from "./user-modules.js";

export interface ProjectOptions {
  /** A file or folder from which to look upwards for the config. By default, the working one. */
  from?: string;
  /** The config file, instead of looking for it. */
  config?: string;
}

/** Loads the nearest project. Where there is none, gives the default robot without leaves. */
export async function loadProject({ from = ".", config }: ProjectOptions = {}): Promise<Project> {
  const configFile = config === undefined ? findConfig(resolve(from)) : resolve(config);
  if (!configFile) {
    const project = resolveProject(defaultConfig());
    return { ...project, config: { ...project.config, leaves: undefined, robot: undefined } };
  }
  return projectIn(disk, configFile, moduleLoader(dirname(configFile)));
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
  config: Config | KitConfig,
  options: { root?: string; leaves?: ReadonlyMap<string, Leaf> | Record<string, Leaf> } = {},
): Project {
  const { root = ".", leaves = {} } = options;
  const project = projectOf(disk, config, resolve(root), "The config");
  const exports = leaves instanceof Map ? Object.fromEntries(leaves) : leaves;
  return { ...project, shape: { ...project.shape, leaves: leavesOf(exports, "The leaves") } };
}

export function findConfig(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (disk.has(join(folder, CONFIG_FILE))) return join(folder, CONFIG_FILE);
    if (dirname(folder) === folder) return undefined;
  }
}
