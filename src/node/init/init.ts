import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ListedBoard } from "../../../boards/listed.js";
import { UserError } from "../../base/errors.js";
import { listOf } from "../../base/words.js";
import { isCramped } from "../../chips/board.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { toolFiles } from "../../editing/tool-files.js";
import type { KitId } from "../../robot/kits.js";
import { writingProblem } from "../file-problem.js";
import { packagePath } from "../package-path.js";
import { configSource } from "./config-source.js";
import { linkPackages, manifestFor } from "./packages.js";

export interface InitResult {
  /** Names from the project's folder. */
  readonly written: string[];
  readonly kept: string[];
}

const TREE_FILES = ["trees/main.btc", "trees/main.test.ts"];

function template(...path: string[]): string {
  return readFileSync(packagePath("templates", ...path), "utf8");
}

function templates(folder: string, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, template(folder, name)]));
}

/** Makes a project in a folder, which may hold other things. No file's contents are lost. */
export function initProject(folder: string, board: ListedBoard, kit?: KitId): InitResult {
  const robotFiles = kit
    ? templates(`kits/${kit}`, CONFIG_FILE, ...TREE_FILES)
    : {
        [CONFIG_FILE]: configSource(board),
        ...templates(".", "leaves.ts"),
        ...templates(isCramped(board) ? "small" : ".", ...TREE_FILES),
      };
  const forTools = toolFiles(board, template);
  const exists = (name: string) => {
    try {
      return lstatSync(join(folder, name), { throwIfNoEntry: false });
    } catch (error) {
      throw new UserError(`Cannot write ${join(folder, name)}: ${writingProblem(error)}.`);
    }
  };

  const inTheWay = Object.keys(robotFiles).filter(exists);
  if (inTheWay.length > 0) {
    throw new UserError(
      `${folder} has ${listOf(inTheWay, "and")} already, so nothing was written. Choose another folder.`,
    );
  }
  const manifest = manifestFor(folder);
  const files = Object.entries({ ...robotFiles, ...forTools }).filter(([name]) => !exists(name));
  const kept = Object.keys(forTools).filter(exists);

  for (const [name] of files) mkdirSync(dirname(join(folder, name)), { recursive: true });
  for (const [name, text] of files) writeFileSync(join(folder, name), text, { flag: "wx" });
  writeFileSync(join(folder, "package.json"), manifest);
  linkPackages(folder);
  return { written: [...files.map(([name]) => name), "package.json"], kept };
}
