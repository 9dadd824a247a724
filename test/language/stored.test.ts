import { expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { compileFile, compileTree } from "../../src/compiler/compile.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { createInstance } from "../../src/desk/mock/instance.js";
import { ref, SUCCESS } from "../../src/index.js";
import { formatBtc } from "../../src/language/btc/format.js";
import { printDocument } from "../../src/language/btc/print.js";
import { disk } from "../../src/node/disk.js";
import { builder } from "../../src/tree.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { xml } from "../xml/support.js";
import { brief, filesWith, readCleanly } from "./support.js";

const shape = {
  ...RANDOM_ROBOT,
  leaves: new Map([["Note", { inputs: { value: ref() }, tick: () => SUCCESS }]]),
};
const COUNTER = "stored var laps: int = 5\n\ntree main = laps += 1\n";
const findings = (text) => checkFile(disk, "t.btc", shape, { text }).diagnostics.map(brief);

test("a stored variable outlasts a start, in .btc, from XML that includes it, and in the builder", () => {
  const path = filesWith({
    "kept.btc": "\uFEFFstored var laps = 5\r\n",
    "main.xml": xml('<Script code="@laps += 1"/>', {}, '<include path="kept.btc"/>'),
  });
  const { stored, main } = builder();
  const laps = stored("laps", 5);
  for (const compiled of [
    compileFile(disk, "t.btc", shape, { text: COUNTER }),
    compileFile(disk, path("main.xml"), shape),
    compileTree(main(laps.set(laps.plus(1))), shape),
  ]) {
    const instance = createInstance(compiled);
    instance.tick();
    instance.halt();
    instance.tick();
    expect(instance.get("laps")).toBe(7);
    expect(compiled.map.variables.find(({ name }) => name === "laps").role).toBe("stored");
  }
});

test("it is formatted and printed, and converting it to XML says what is lost", () => {
  expect(formatBtc("t.btc", COUNTER.replace("stored var laps:", " stored   var laps :"))).toBe(
    COUNTER,
  );
  expect(printDocument(readCleanly("t.btc", COUNTER))).toBe(COUNTER);
  const { notes } = convertFile(disk, "t.btc", shape, { text: COUNTER });
  expect(notes.map(brief)).toEqual([expect.stringMatching(/`laps` is no longer stored/)]);
});

test.each([
  "var stored = true\ntree main = stored\nvar other = 1",
  "var stored = true\ntree main = Sequence {\nstored var x = 1\n}",
  "tree main = stored\ntree stored = Stop",
  "stored var stored = 1\ntree main = stored += 1",
  "stored var kp = 0.06\ntree main = Stop",
])("%j is clean", (text) => {
  expect(findings(text)).toEqual([]);
});

test.each([
  ["stored laps = 0\ntree main = Stop", /^1:8 Expected `var`.*`stored var laps = 0`/],
  ["stored param laps = 0\ntree main = Stop", /^1:8 Expected `var`/],
  ["stored var laps: int\ntree main = Stop", /^1:12 .*needs a value for its first run/],
  [
    "stored var it = 1\ntree main = Note (value <- it)",
    /^1:17 `it` is a ref, which cannot be stored/,
  ],
  ["stored var front = 1\ntree main = Stop", /already the name of a sensor/],
  ["tree main = Sequence {\n  stored var laps = 0\n}", /^2:3 .*belongs outside the trees/],
])("%j gets one error", (text, error) => {
  expect(findings(text)).toEqual([expect.stringMatching(error)]);
});
