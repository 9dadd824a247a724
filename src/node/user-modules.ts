import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { readText } from "../base/files.js";
import { boardModule } from "../desk/board-module.js";
import { loaderOn, type Body, type Exports, type Loader } from "../desk/project-code.js";
import { isEspruinoGlobal } from "./build/espruino-library.js";
import { disk } from "./disk.js";
import { transpile } from "./transpile.js";
import * as espalier from "../index.js";

function bodyOf(file: string, root: string): Body {
  const source = readText(disk, file);
  if (file.endsWith(".json")) return (module) => (module.exports = JSON.parse(source) as Exports);
  const code = transpile(file, source, root);
  return compileFunction(code, ["module", "exports", "require"], { filename: file }) as Body;
}

function packageOrBoardModule(name: string, file: string): unknown {
  const require = createRequire(file);
  try {
    require.resolve(name);
  } catch {
    return boardModule(name, readText(disk, file)) ?? require(name);
  }
  return require(name);
}

/**
 * Makes a function that runs a project's TypeScript modules. It sees edits unless it is given
 * another's `bodies`. jiti's own `require` would keep JSON files for good, and cannot read a module
 * saved as UTF-16.
 */
export function moduleLoader(root: string, bodies = new Map<string, Body>()): Loader {
  return loaderOn({
    files: disk,
    bodyOf(file) {
      if (!bodies.has(file)) bodies.set(file, bodyOf(file, root));
      return bodies.get(file)!;
    },
    outside: (specifier, file) =>
      specifier === "espalier" ? espalier : packageOrBoardModule(specifier, file),
    isEspruinoGlobal,
  });
}
