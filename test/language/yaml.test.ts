import { expect, test } from "vitest";
import { printDocument } from "../../src/language/btc/print.js";
import { readDocument } from "../../src/language/read.js";
import { disk } from "../../src/node/disk.js";
import { brief, readCleanly } from "./support.js";

const ROOT = `
    type: Sequence
    children:
      - &look
        type: Scan
        ports: { heading: angle, range: 500, wide: true, note: far away }
      - *look`;

const SCAN = 'Scan (heading <- angle, range <- 500, wide <- true, note <- "far away")';

test.each([
  ["with", `nodes: {}\nbehavior_tree:\n  main:${ROOT}`],
  ["without", `behavior_tree:${ROOT}`],
  ["with non-breaking spaces, and without", `behavior_tree:${ROOT}`.replaceAll(" ", "\u00a0")],
])("a tree is read %s the tree-name level", (_, text) => {
  const document = readCleanly("t.yaml", text);
  expect(printDocument(document)).toBe(`tree main = Sequence {\n    ${SCAN}\n    ${SCAN}\n}\n`);
  expect(document.trees[0].root.children[0].ports[0].direction).toBeUndefined();
});

test.each([
  ["behavior_tree:\n  type: A\n  children:\n    - ports: {}", /^4:7 .*`type`/],
  ["behavior_tree:\n  type: A\n  childen: []", /^3:3 .*Did you mean `children`/],
  ["behavior_tree:\n  type: A\n  children:\n    type: B", /^3:3 `children` must be a list/],
  ["behavior_tree:\n  type: A\n  type: B", /^3:3 `type` is given twice/],
  ["behavior_tree:\n  type: A\n  ports:\n    x:", /^4:5 The port `x` needs one value/],
  ["behavior_tree:\n\ttype: A", /^2:1 Tabs/],
  ["behavior_tree: { type: Log, ports: { text: “hi” } }", /^1:44 .*curly quotes/],
  ["name: something else", /^1:1 This file holds no tree/],
  ["behavior_tree: &a\n  type: A\n  children: [*a]", /more than 64 levels/],
  [`behavior_tree: ${"[".repeat(20_000)}`, /more than 64 levels/],
])("mistake %#", (text, expected) => {
  expect(readDocument(disk, "t.yml", text).diagnostics.map(brief)).toContainEqual(
    expect.stringMatching(expected),
  );
});

test("aliases cannot blow a small file up", () => {
  const levels = Array.from(
    { length: 40 },
    (_, n) => `n${n + 1}: &n${n + 1} { type: Sequence, children: [*n${n}, *n${n}] }`,
  );
  const text = ["n0: &n0 { type: Stop }", ...levels, "behavior_tree: *n40"].join("\n");
  expect(readDocument(disk, "t.yaml", text).diagnostics).toMatchObject([{ code: "too-large" }]);
});
