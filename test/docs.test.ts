import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkFile } from "../src/compiler/check.js";
import { disk } from "../src/node/disk.js";
import { packagePath } from "../src/node/package-path.js";
import { resolveProject } from "../src/node/project.js";
import { defaultConfig } from "../src/robot/project.js";
import { typeErrorsIn } from "./support/docs/examples.js";
import { anchorsOf, fencesOf, linksOf } from "./support/docs/markdown.js";

const read = (page: string) => readFileSync(packagePath(page), "utf8");
const pages = [".", "docs", "editors/vscode"].flatMap((folder) =>
  readdirSync(packagePath(folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => (folder === "." ? name : `${folder}/${name}`)),
);
const fences = pages.flatMap((page) => fencesOf(page, read(page)));

const DIALECTS = ["btc", "xml", "yaml"];
const trees = fences
  .filter(({ language }) => DIALECTS.includes(language))
  .map(({ page, line, language, text }) => ({ place: `${page}:${line}`, dialect: language, text }));

const plain = resolveProject(defaultConfig()).shape;
const xrp = resolveProject({ kit: "xrp" }).shape;

test.each(trees)("the tree at $place compiles", ({ place, dialect, text }) => {
  const shape = place.startsWith("docs/moves") ? xrp : plain;
  const { diagnostics, entry } = checkFile(disk, `example.${dialect}`, shape, { text });
  expect(diagnostics).toEqual([]);
  expect(entry).toBeDefined();
});

test.each(pages)("every file of the source that %s names is there", (page) => {
  const named = read(page).matchAll(/`((?:src|test|boards)\/[\w/.-]*)`/g);
  const paths = [...named].map(([, path]) => path);
  expect(paths.filter((path) => !existsSync(packagePath(path)))).toEqual([]);
});

test("no example escapes its check by another name for its language", () => {
  const known = [...DIALECTS, "ts", "sh", "text", "json", "yml"];
  expect(fences.filter(({ language }) => !known.includes(language))).toEqual([]);
});

describe("TypeScript", () => {
  const wrong = [
    ['import { dsek } from "espalier/testing";'],
    ["// In the config:", "tickMS: 5,"],
    ["// In the config:", 'devices: { horn: { type: "buzzer" } },'],
    ["robot.tick();"],
    ["// pins.ts", "export const level = digitalRead(D16);"],
    ['import { level } from "./pins.js";', "level.toUpperCase();"],
  ].map((lines, i) => ({ page: "wrong.md", line: 10 * i, language: "ts", text: lines.join("\n") }));
  const examples = fences.filter(({ language }) => language === "ts");

  let errors: string[] | undefined;
  function errorsOn(page: string): string[] {
    errors ??= typeErrorsIn([...examples, ...wrong]);
    return errors.filter((error) => error.startsWith(`${page}:`));
  }

  test.each([...new Set(examples.map(({ page }) => page))])("in %s type-checks", (page) => {
    expect(errorsOn(page)).toEqual([]);
  });

  test("that is wrong fails, at its line", () => {
    const lines = errorsOn("wrong.md").map((error) => Number(error.split(":")[1]));
    expect(lines).toEqual([1, 12, 22, 31, 42, 52]);
  });
});

describe("links", () => {
  function deadLinks(page: string, markdown: string): string[] {
    return linksOf(markdown).filter((link) => {
      const [path, anchor] = link.split("#");
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(packagePath(target))) return true;
      return anchor !== undefined && !anchorsOf(read(target)).includes(anchor);
    });
  }

  test.each(pages)("in %s lead somewhere", (page) => {
    expect(deadLinks(page, read(page))).toEqual([]);
  });

  test("to no page or no heading are found", () => {
    const dead = ["nowhere.md", "safety.md#lease", "#nothing", "safety.png"];
    const sound = ["../README.md", "commands.md#build-tree", "#pools", "https://example.com/#a"];
    const markdown = [...dead, ...sound].map((link) => `[\`a[0]\`](${link})`).join(" ");
    expect(deadLinks("docs/config.md", markdown)).toEqual(dead);
  });

  test("show every picture", () => {
    const links = pages.flatMap((page) => linksOf(read(page)).map((to) => join(dirname(page), to)));
    const pictures = readdirSync(packagePath("docs")).filter((name) => !name.endsWith(".md"));
    expect(pictures.filter((name) => !links.includes(join("docs", name)))).toEqual([]);
  });
});
