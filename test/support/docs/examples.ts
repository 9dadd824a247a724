import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { TYPES_FILE } from "../../../src/editing/tool-files.js";
import { initProject } from "../../../src/node/init/init.js";
import { packagePath } from "../../../src/node/package-path.js";
import { findBoard } from "../../../src/robot/boards.js";
import { defaultConfig } from "../../../src/robot/project.js";
import { folderWith } from "../folders.js";
import type { Fence } from "./markdown.js";

const pico = findBoard("pico");

/** What an example may import without its page showing it. */
const HOME_FILES = ["espalier.config.ts", "leaves.ts", "robot.ts"];

const CONFIG_MARK = "// In the config:";
/** It takes the mark's place on one line, so that an error's line is still the page's. */
const CONFIG_OPENING = `import type { Config } from "espalier"; export default { ...(${JSON.stringify(defaultConfig(pico))} satisfies Config),`;

function sourceOf({ text }: Fence): string {
  if (!text.includes(CONFIG_MARK)) return text;
  return `${text.replace(CONFIG_MARK, CONFIG_OPENING)}} satisfies Config;`;
}

function pathOf({ page, line, text }: Fence): string {
  const named = /^\/\/ (\S+\.ts)\s/.exec(text)?.[1];
  return `${page}/${named ?? `line-${line}.ts`}`;
}

/**
 * Checks the examples as one program, in a project from `init` that has a folder for each page.
 * Each error is `page:line: message`.
 */
export function typeErrorsIn(examples: readonly Fence[]): string[] {
  const paths = examples.map(pathOf);
  const repeated = paths.find((path, i) => paths.indexOf(path) !== i);
  if (repeated) throw new Error(`Two examples are both ${repeated}.`);

  const files: Record<string, string> = {};
  for (const name of HOME_FILES) {
    const text = readFileSync(packagePath("trees/home", name), "utf8");
    for (const { page } of examples) files[`${page}/${name}`] = text;
  }
  examples.forEach((example, i) => (files[paths[i]] = sourceOf(example)));
  const folder = folderWith(files);
  initProject(folder, pico);

  const config = JSON.parse(readFileSync(join(folder, "tsconfig.json"), "utf8"));
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, folder);
  const program = ts.createProgram(
    [TYPES_FILE, ...paths].map((path) => join(folder, path)),
    // No example may lean on what another declares.
    { ...options, moduleDetection: ts.ModuleDetectionKind.Force },
  );
  return examples.flatMap(({ page, line }, i) => {
    const file = program.getSourceFile(join(folder, paths[i]))!;
    const found = [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ];
    return found.map(({ start, messageText }) => {
      const at = line + 1 + file.getLineAndCharacterOfPosition(start!).line;
      return `${page}:${at}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
    });
  });
}
