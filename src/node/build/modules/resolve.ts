import { renameSync } from "node:fs";
import { join } from "node:path";
import { formatDiagnostic, type Diagnostic } from "../../../base/diagnostics.js";
import { TreeError } from "../../../base/errors.js";
import { shortPath } from "../../../base/paths.js";
import { didYouMean, listOf } from "../../../base/words.js";
import { builtInModules, NATIVE_MODULES } from "../../../chips/builds.js";
import type { FirmwareModule } from "../../../robot/firmware.js";
import type { Project } from "../../../robot/project.js";
import { disk } from "../../disk.js";
import { writingProblem } from "../../file-problem.js";
import { moduleFinder, type Found, type ModuleFinder } from "./espruino-tools.js";
import { moduleCodeOf, type ModuleCode } from "./module-code.js";
import type { Requirement } from "./requirements.js";

type Module = FirmwareModule & ModuleCode;

export interface Modules {
  /** Each comes after those that it requires. */
  readonly linked: readonly Module[];
  /** Those that the board must have of its own. */
  readonly onBoard: readonly string[];
  /** For each `require` that is left to the board unchecked. */
  readonly warnings: readonly string[];
}

/** It cannot lead out of `modules/`. */
const PLAIN_NAME = /^[\w@][\w@.+-]*(\/[\w@][\w@.+-]*)*$/;
const ADDRESS = /^https?:\/\/[!-~]+$/;
/** Espruino's limit. */
const LONGEST_NAME = 127;
/** More than any board could hold, so that a server cannot lead the build on for ever. */
const MOST_MODULES = 64;
const LEFT_TO_BOARD =
  'The board must have it, in its Espruino or in Storage. To have the build add it, name it in quotes: require("MPU6050").';

/** Finds all that the project's code requires, and all that those do. Downloads are kept in `modules/`. */
export async function resolveModules(
  { root, board, config: { modules: settings } }: Project,
  required: readonly Requirement[],
): Promise<Modules> {
  const builtIn = new Set([...builtInModules(board), ...(settings.onBoard ?? [])]);
  const onBoard = new Set<string>();
  const modules = new Map<string, Module>();
  let finder: ModuleFinder | undefined;

  async function find(name: string): Promise<Module> {
    if (NATIVE_MODULES.has(name)) {
      throw new Error(`is not in Espruino for the ${board.name}, and cannot be added to it`);
    }
    if (name.length > LONGEST_NAME || !(PLAIN_NAME.test(name) || ADDRESS.test(name)))
      throw new Error("has neither a plain name nor a short address. Keep your own in modules/");
    if (modules.size === MOST_MODULES) throw new Error(`is one more than ${MOST_MODULES}`);
    finder ??= moduleFinder(root, settings.from);

    const keptAs = ADDRESS.test(name) ? name.replace(/\.js$/, "").replace(/[^\w.-]+/g, "_") : name;
    const kept = await finder.onDisk(keptAs).catch((error: Error) => {
      throw new Error(`cannot be read: ${error.message}`, { cause: error });
    });
    if (kept) return { name, file: kept.from, ...(await codeOf(kept.from, kept)) };

    const file = join(root, "modules", `${keptAs}.js`);
    const byHand = `save it as ${shortPath(file)}`;
    const fetched = await finder.onTheWeb(name).catch((error: Error) => {
      throw new Error(`${error.message}. Try again, or ${byHand}`, { cause: error });
    });
    if (!fetched) {
      const places = ADDRESS.test(name) ? ["that address"] : finder.addresses;
      const cure = didYouMean(name, [...builtIn]) ?? `Mind its capitals, or ${byHand}`;
      throw new Error(`is not in ${listOf(["modules/", ...places])}. ${cure}`);
    }
    const code = await codeOf(file, fetched);
    keep(file, fetched.text);
    return { name, file, fetchedFrom: fetched.from, ...code };
  }

  const waiting = [...required];
  const warnings: string[] = [];
  for (const use of waiting) {
    const { name, isGuarded } = use;
    if (name === undefined) {
      if (!isGuarded)
        warnings.push(warning(use, "The build cannot tell which module this is.", LEFT_TO_BOARD));
      continue;
    }
    if (isGuarded && (builtIn.has(name) || NATIVE_MODULES.has(name))) continue;
    if (builtIn.has(name)) onBoard.add(name);
    else if (!modules.has(name)) {
      try {
        const module = await find(name);
        modules.set(name, module);
        waiting.push(...module.requirements);
      } catch (error) {
        const reason = `The module \`${name}\` ${(error as Error).message.replace(/(?<![.?])$/, ".")}`;
        const hint = howToList([...(settings.onBoard ?? []), name]);
        if (!isGuarded) throw refusal(use, reason, hint);
        warnings.push(warning(use, reason, hint));
      }
    }
  }
  return { linked: inLoadingOrder([...modules.values()]), onBoard: [...onBoard], warnings };
}

function howToList(names: readonly string[]): string {
  const list = names.map((name) => JSON.stringify(name)).join(", ");
  return `If the board has it, in Storage or in its own build of Espruino, put this in the config: modules: { onBoard: [${list}] }`;
}

function codeOf(file: string, { text, from }: Found): Promise<ModuleCode> {
  return moduleCodeOf(file, text).catch((error: Error) => {
    const place = from === file ? `in ${shortPath(file)}` : `from ${from}`;
    throw new Error(`${place} ${error.message}`, { cause: error });
  });
}

/** Whole or not at all, since every later build trusts it. */
function keep(file: string, text: string): void {
  try {
    disk.write(`${file}.part`, text);
    renameSync(`${file}.part`, file);
  } catch (error) {
    throw new Error(`cannot be kept as ${shortPath(file)}: ${writingProblem(error)}`, {
      cause: error,
    });
  }
}

/** Espruino runs a module as it is added. What one requires within a function may come later if it must. */
function inLoadingOrder(modules: readonly Module[]): Module[] {
  const waiting = new Map(modules.map((module) => [module.name, module]));
  const unmet = ({ requirements }: Module) => requirements.filter(({ name }) => waiting.has(name!));
  return modules.map(() => {
    const left = [...waiting.values()];
    const next =
      left.find((module) => unmet(module).length === 0) ??
      left.find((module) => !unmet(module).some(({ isImmediate }) => isImmediate));
    if (!next) {
      const use = unmet(left.at(-1)!).find(({ isImmediate }) => isImmediate)!;
      const hint = "Espruino cannot load them. Move one `require` into the function that needs it.";
      throw refusal(use, "This leads to modules that require each other in a ring.", hint);
    }
    waiting.delete(next.name);
    return next;
  });
}

function shownAt({ span, text }: Requirement, problem: Omit<Diagnostic, "code" | "span">) {
  const file = shortPath(span.file);
  const diagnostic: Diagnostic = { ...problem, code: "module", span: { ...span, file } };
  return { diagnostic, sources: new Map([[file, text]]) };
}

function refusal(use: Requirement, message: string, hint: string): TreeError {
  const { diagnostic, sources } = shownAt(use, { severity: "error", message, hint });
  return new TreeError([diagnostic], sources);
}

function warning(use: Requirement, message: string, hint: string): string {
  const { diagnostic, sources } = shownAt(use, { severity: "warning", message, hint });
  return formatDiagnostic(diagnostic, sources);
}

/** The statements that give Espruino these modules. As functions, their code stays in flash. */
export function addingCode(modules: readonly Module[]): string {
  return modules
    .map(({ name, code }) => `Modules.addCached(${JSON.stringify(name)},function(){${code}})`)
    .join(";");
}
