import { dirname, resolve } from "pathe";
import { UserError } from "../base/errors.js";
import type { Workspace } from "../base/files.js";
import { shortPath } from "../base/paths.js";
import { printable } from "../base/words.js";
import { leavesOf } from "../robot/leaves.js";
import { projectOf, type Project } from "../robot/project.js";
import type { RobotExtension } from "../runtime/robot.js";
import type { Surroundings } from "../world/surroundings.js";
import { ONLY_ON_THE_BOARD } from "./board-module.js";
import { checkedExtension, realExtension } from "./extension.js";

/** Runs a project's own modules on the host, be that Node or a browser. */

export const CONFIG_FILE = "espalier.config.ts";

export type Exports = Record<string, unknown>;
export type Loader = (file: string) => Exports;

interface Module {
  exports: Exports;
}

/** A module's code. Each call runs it anew. */
export type Body = (module: Module, exports: Exports, require: (name: string) => unknown) => void;

export interface ModuleSystem {
  readonly files: Workspace;
  bodyOf(file: string): Body;
  /** What an import gives that is no relative path. */
  outside(specifier: string, importer: string): unknown;
  isEspruinoGlobal?(name: string): boolean;
}

/** The file that a relative import means, as TypeScript and the firmware's bundler see it. */
function resolveImport(files: Workspace, specifier: string, importer: string): string {
  const path = resolve(dirname(importer), specifier);
  const endings = [".ts", ".js", "/index.ts", "/index.js"].map((ending) => path + ending);
  const found = [path.replace(/\.(m?)js$/, ".$1ts"), path, ...endings].find(files.has);
  if (found) return found;
  throw new Error(`Cannot find module '${specifier}'`);
}

/** Modules that one loader runs share their imports, as they do on the board. Another starts afresh. */
export function loaderOn(system: ModuleSystem): Loader {
  const modules = new Map<string, Module>();

  function run(file: string): Exports {
    if (modules.has(file)) return modules.get(file)!.exports;
    const module = { exports: {} };
    modules.set(file, module);
    const require = (specifier: string): unknown =>
      specifier.startsWith(".")
        ? run(resolveImport(system.files, specifier, file))
        : system.outside(specifier, file);
    system.bodyOf(file)(module, module.exports, require);
    return module.exports;
  }

  return (file) => {
    try {
      return run(resolve(file));
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(explain(error, [...modules.keys()], system), { cause: error });
    }
  };
}

/** What went wrong and where, without the stack: the innermost place in a user's own file. */
function explain(error: unknown, files: string[], system: ModuleSystem): string {
  const { message = String(error), stack = "" } = (error ?? {}) as Partial<Error>;
  const places = stack.split("\n").flatMap((frame) => {
    const file = files.find((each) => frame.includes(`${each}:`));
    return file ? `${shortPath(file)}:${parseInt(frame.split(`${file}:`)[1], 10)}` : [];
  });
  const reason = message.split("\n")[0].replace("ParseError: ", "").trim();
  const cure = needsBoard(reason, system) ? `. ${ONLY_IN_FUNCTIONS}` : "";
  return printable(`${places[0] ?? shortPath(files.at(-1)!)}: ${reason}${cure}`);
}

const ONLY_IN_FUNCTIONS =
  "Your computer loads this file too, so use it inside a function, such as the one that robot.ts exports.";

function needsBoard(reason: string, system: ModuleSystem): boolean | undefined {
  const missing = /^(\w+) is not defined$/.exec(reason);
  return missing ? system.isEspruinoGlobal?.(missing[1]) : reason.endsWith(ONLY_ON_THE_BOARD);
}

/** The project that a config file describes, with the modules that this loader has of it. */
export function projectIn(files: Workspace, configFile: string, load: Loader): Project {
  const root = dirname(configFile);
  const project = projectOf(files, load(configFile).default, root, shortPath(configFile));
  const { leaves, robot } = project.config;
  return {
    ...project,
    configFile,
    shape: {
      ...project.shape,
      leaves: leaves ? leavesOf(load(leaves), shortPath(leaves)) : new Map(),
    },
    makeExtension: robot ? extensionMaker(load(robot).default, shortPath(robot)) : undefined,
  };
}

function extensionMaker(exported: unknown, file: string): () => RobotExtension {
  if (typeof exported === "function") return exported as () => RobotExtension;
  throw new UserError(
    `${file}: The default export must be a function that returns the robot's additions.`,
  );
}

/** From `robot.sim.ts`, if there is one beside the project's `robot.ts`. */
export function simulatedExtension(
  project: Project,
  load: Loader,
): (room: Surroundings) => RobotExtension {
  const file = project.config.robot?.replace(/(\.\w+)?$/, ".sim$1");
  if (!file || !project.files.has(file)) return () => realExtension(project, "simulator");
  const make = load(file).default;
  if (typeof make !== "function") {
    throw new UserError(
      `${shortPath(file)}: The default export must be a function that returns the robot's additions.`,
    );
  }
  return (surroundings) => checkedExtension(() => make(surroundings), file, "simulator");
}
