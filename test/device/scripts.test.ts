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

test.each([
  ["a variable outside it", { "a.ts": "const size = 1; export function f() { return size; }" }],
  [
    "another folder's function",
    { "a.ts": 'import { g } from "../g.js"; export function f() { g(); }' },
  ],
  ["a name that is taken", { "a.ts": "export function f() {}", "b.ts": "export function f() {}" }],
])("a script is refused for %s", async (_, files) => {
  await expect(minifyScripts(folderWith(files))).rejects.toThrow("only functions from its folder");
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
