import { dirname, resolve } from "node:path";
import { compileFunction } from "node:vm";
import { UserError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { shortPath } from "../base/paths.js";
import { printable } from "../base/words.js";
import { ONLY_ON_THE_BOARD, packageOrBoardModule } from "./board-module.js";
import { isEspruinoGlobal } from "./build/espruino-library.js";
import { disk } from "./disk.js";
import { transpile } from "./transpile.js";
import * as espalier from "../index.js";

export type Exports = Record<string, unknown>;
export type Loader = (file: string) => Exports;

interface Module {
  exports: Exports;
}

/** A module's code. Each call runs it anew. */
export type Body = (module: Module, exports: Exports, require: (name: string) => unknown) => void;

function bodyOf(file: string, root: string): Body {
  const source = readText(disk, file);
  if (file.endsWith(".json")) return (module) => (module.exports = JSON.parse(source) as Exports);
  const code = transpile(file, source, root);
  return compileFunction(code, ["module", "exports", "require"], { filename: file }) as Body;
}

/** The file that a relative import means, as TypeScript and the firmware's bundler see it. */
function resolveImport(specifier: string, importer: string): string {
  const path = resolve(dirname(importer), specifier);
  const endings = [".ts", ".js", "/index.ts", "/index.js"].map((ending) => path + ending);
  const found = [path.replace(/\.(m?)js$/, ".$1ts"), path, ...endings].find(disk.has);
  if (found) return resolve(found);
  throw new Error(`Cannot find module '${specifier}'`);
}

/**
 * Makes a function that runs a project's TypeScript modules. Modules that it loads share their
 * imports, as they do on the board; another loader starts afresh, and sees edits unless it is given
 * the same `bodies`. jiti's own `require` would keep JSON files for good, and cannot read a module
 * saved as UTF-16.
 */
export function moduleLoader(root: string, bodies = new Map<string, Body>()): Loader {
  const modules = new Map<string, Module>();

  function run(file: string): Exports {
    if (modules.has(file)) return modules.get(file)!.exports;
    const module = { exports: {} };
    modules.set(file, module);
    const require = (specifier: string): unknown => {
      if (specifier === "espalier") return espalier;
      if (specifier.startsWith(".")) return run(resolveImport(specifier, file));
      return packageOrBoardModule(specifier, file, () => readText(disk, file));
    };
    if (!bodies.has(file)) bodies.set(file, bodyOf(file, root));
    bodies.get(file)!(module, module.exports, require);
    return module.exports;
  }

  return (file) => {
    try {
      return run(file);
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(explain(error, [...modules.keys()]), { cause: error });
    }
  };
}

/** What went wrong and where, without the stack: the innermost place in a user's own file. */
function explain(error: unknown, files: string[]): string {
  const { message = String(error), stack = "" } = (error ?? {}) as Partial<Error>;
  const places = stack.split("\n").flatMap((frame) => {
    const file = files.find((each) => frame.includes(`${each}:`));
    return file ? `${shortPath(file)}:${parseInt(frame.split(`${file}:`)[1], 10)}` : [];
  });
  const reason = message.split("\n")[0].replace("ParseError: ", "").trim();
  const cure = needsBoard(reason) ? `. ${ONLY_IN_FUNCTIONS}` : "";
  return printable(`${places[0] ?? shortPath(files.at(-1)!)}: ${reason}${cure}`);
}

const ONLY_IN_FUNCTIONS =
  "Your computer loads this file too, so use it inside a function, such as the one that robot.ts exports.";

function needsBoard(reason: string): boolean {
  const missing = /^(\w+) is not defined$/.exec(reason);
  return missing ? isEspruinoGlobal(missing[1]) : reason.endsWith(ONLY_ON_THE_BOARD);
}
