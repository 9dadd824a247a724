import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { minifyScripts } from "../../scripts/minify-scripts.js";
import { call, code } from "../../src/link/scripts/call.js";
import { packagePath } from "../../src/node/package-path.js";
import { folderWith } from "../support/folders.js";

test("the minified scripts are current, or else `npm run minify` remakes them", async () => {
  await expect(await minifyScripts(packagePath("src/runtime/scripts"))).toMatchFileSnapshot(
    packagePath("src/link/scripts/minified.ts"),
  );
});

test("a script carries what it imports, and is refused if two of those have one name", async () => {
  const scripts = (parameter) => {
    const files = {
      "count.ts": "let count = 4; export function next() { return ++count; }",
      "scripts/a.ts": `import { next } from "../count.js";
        export function f(${parameter}) { return next() * next(); }`,
    };
    return minifyScripts(join(folderWith(files), "scripts"));
  };
  const [text] = /".function.*"/.exec(await scripts(""))!;
  expect(runInNewContext(`${JSON.parse(text)}()`)).toBe(30);
  await expect(scripts("count")).rejects.toThrow("two things called count");
});

test("a script carries the functions that it calls, and no namesake of a property", async () => {
  const folder = folderWith({
    "a.ts": `function used() { return "used"; }
      function max() { return "unused"; }
      export function f() { return used() + Math.max(); }`,
  });
  expect((await minifyScripts(folder)).match(/\w*used/g)).toEqual(["used"]);
});

test("a call's text arguments stay text, and its code is run", () => {
  const text = '");throw 1//\n\\';
  const line = call(code<typeof Array.of>("Array.of"), text, [{ a: 1 }], code("1+1"));
  expect(runInNewContext(line)).toEqual([text, [{ a: 1 }], 2]);
});
