import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkFile } from "../src/compiler/check.js";
import { disk } from "../src/node/disk.js";
import { packagePath } from "../src/node/package-path.js";
import { resolveProject } from "../src/node/project.js";
import { defaultConfig } from "../src/robot/project.js";

const isPage = (name: string) => name.endsWith(".md");
const pages = [
  ...readdirSync(packagePath()).filter(isPage),
  ...readdirSync(packagePath("docs"))
    .filter(isPage)
    .map((name) => `docs/${name}`),
];

const trees = pages.flatMap((page) => {
  const markdown = readFileSync(packagePath(page), "utf8");
  return [...markdown.matchAll(/^```(btc|xml|yaml)\r?\n(.*?)^```/gms)].map((fence) => ({
    place: `${page}:${markdown.slice(0, fence.index).split("\n").length}`,
    dialect: fence[1],
    text: fence[2],
  }));
});

const plain = resolveProject(defaultConfig()).shape;
const xrp = resolveProject({ kit: "xrp" }).shape;

test.each(trees)("the tree at $place compiles", ({ place, dialect, text }) => {
  const shape = place.startsWith("docs/moves") ? xrp : plain;
  const { diagnostics, entry } = checkFile(disk, `example.${dialect}`, shape, { text });
  expect(diagnostics).toEqual([]);
  expect(entry).toBeDefined();
});

test.each(pages)("every file of the source that %s names is there", (page) => {
  const named = readFileSync(packagePath(page), "utf8").matchAll(
    /`((?:src|test|boards)\/[\w/.-]*)`/g,
  );
  const paths = [...named].map(([, path]) => path);
  expect(paths.filter((path) => !existsSync(packagePath(path)))).toEqual([]);
});
