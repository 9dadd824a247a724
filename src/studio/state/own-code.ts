import { UserError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { boardModule } from "../../desk/board-module.js";
import { loaderOn, type Body, type Exports, type Loader } from "../../desk/project-code.js";
import * as espalier from "../../index.js";
import { firmwareProgram } from "../../robot/firmware-program.js";
import type { Project } from "../../robot/project.js";
import type { Folder } from "../../views/studio-folder.js";
import { files } from "./files.js";
import { checkLoop, LOOP_CHECK, withLoopChecks } from "./loop-guard.js";
import { pathOf } from "./workspace.js";

export function hasOwnCode(project: Project): boolean {
  return firmwareProgram(project, 0).projectModules.length > 0;
}

/** The only scripts that the page ever runs are these, which `espalier studio` read from its own folder. */
export function loaderOf(modules: Folder["modules"] | undefined): Loader {
  function bodyOf(file: string): Body {
    const path = pathOf(file);
    if (!modules) {
      throw new UserError(
        `${path} is code, which runs only in a project's folder, under \`espalier studio\`.`,
      );
    }
    const source = readText(files, file);
    if (path.endsWith(".json")) return (module) => (module.exports = JSON.parse(source) as Exports);
    const found = Object.hasOwn(modules, path)
      ? modules[path]
      : { problem: "it is not a module that the studio can run" };
    if ("problem" in found) throw new Error(found.problem);
    const script = withLoopChecks(
      `(${LOOP_CHECK}) => function (module, exports, require) {${found.code}\n}`,
    );
    // Unlike `Function`, this keeps the numbers of the lines.
    return (0, eval)(`${script}\n//# sourceURL=${encodeURI(file)}`)(checkLoop) as Body;
  }

  function outside(name: string, importer: string): unknown {
    if (name === "espalier") return espalier;
    const standIn = boardModule(name, readText(files, importer));
    if (standIn) return standIn;
    throw new Error(`The studio runs no packages, such as ${name}. \`espalier sim\` does`);
  }

  return loaderOn({ files, bodyOf, outside });
}
