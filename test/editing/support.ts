import { readFileSync } from "node:fs";
import { normalize } from "pathe";
import { utf8 } from "../../src/base/bytes.js";
import { UserError } from "../../src/base/errors.js";
import type { Files } from "../../src/base/files.js";
import { Editing } from "../../src/editing/editing.js";
import { Manual, MANUAL_PAGES } from "../../src/editing/manual.js";
import { applyEdits, type FileEdit, type Place } from "../../src/editing/text.js";
import { action, int, SUCCESS } from "../../src/index.js";
import { packagePath } from "../../src/node/package-path.js";
import { resolveProject } from "../../src/node/project.js";
import { defaultConfig } from "../../src/robot/project.js";

export const manual = new Manual(
  MANUAL_PAGES.map((page) => readFileSync(packagePath("docs", page), "utf8")),
);

const Scan = action({
  inputs: { range: int(900) },
  outputs: { heading: int() },
  tick: () => SUCCESS,
});
export const { shape } = resolveProject(
  { ...defaultConfig(), outputs: { lamp: { type: "digital", pin: "D20" } } },
  { leaves: { Scan } },
);

export function inMemory(texts: Record<string, string>): Files {
  const read = (file: string) => {
    if (!Object.hasOwn(texts, normalize(file))) throw new UserError(`Cannot read ${file}.`);
    return utf8(texts[normalize(file)]);
  };
  return { read, sizeOf: (file) => read(file).length, identityOf: normalize };
}

/** A project in memory, with the cursor where one of its files has a `‸`. */
export function project(given: string | Record<string, string>) {
  const marked = typeof given === "string" ? { "main.btc": given } : given;
  const names = Object.keys(marked);
  const file = names.find((name) => marked[name].includes("‸")) ?? names[0];
  const texts = Object.fromEntries(names.map((name) => [name, marked[name].replace("‸", "")]));
  return {
    editing: new Editing({ files: inMemory(texts), treeFiles: names, shape, manual }),
    file,
    offset: marked[file].indexOf("‸"),
    texts,
    /** As `file:line text`. */
    show: ({ file, from, to }: Place) =>
      `${file}:${texts[file].slice(0, from).split("\n").length} ${texts[file].slice(from, to)}`,
    edited: (edits: readonly FileEdit[]) =>
      Object.fromEntries(
        names.map((name) => [
          name,
          applyEdits(
            texts[name],
            edits.filter((edit) => edit.file === name),
          ),
        ]),
      ),
  };
}
