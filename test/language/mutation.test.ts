import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDiagnostic } from "../../src/base/diagnostics.js";
import { UserError } from "../../src/base/errors.js";
import { checkFile } from "../../src/compiler/check.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { formatBtc } from "../../src/language/btc/format.js";
import { disk } from "../../src/node/disk.js";
import { fixtureCases } from "../conformance/cases.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { TOUR } from "./support.js";

const ROBOT = { ...RANDOM_ROBOT, leaves: new Map() };
const lastSources = (peer) =>
  fixtureCases(peer)
    .slice(-30)
    .map(({ source }) => source);
const example = (file) =>
  readFileSync(new URL(`../../trees/avoider/${file}`, import.meta.url), "utf8");

const YAML = `behavior_tree:
  main:
    type: Sequence
    children:
      - &go { type: Drive, ports: { left: front, right: 5 } }
      - type: if
        children: [*go, { type: Stop }]
`;

const SAMPLES = {
  "t.btc": [...Array(10).fill(TOUR), example("main.btc"), ...lastSources("btc")],
  "t.xml": [...Array(10).fill(example("main.xml")), ...lastSources("btcpp")],
  "t.yaml": [YAML],
};

const PIECES = [
  ..."{}()<>\"'\\#:;,=!-/&@.*\n\0“\u00a0",
  ...["<-", "->", "else", "if", "var ", "tree ", "0.5", "9999999999", "constructor", "__proto__"],
];

const edit = fc.record({
  kind: fc.constantFrom("cut", "remove", "insert", "repeat", "word", "word", "word", "line"),
  at: fc.noBias(fc.nat(9999)),
  length: fc.integer({ min: 1, max: 30 }),
  piece: fc.constantFrom(...PIECES),
});

function applied(text, { kind, at, length, piece }) {
  const index = at % (text.length + 1);
  const [before, after] = [text.slice(0, index), text.slice(index)];
  const words = [piece, ...(text.match(/\w+/g) ?? [])];
  return {
    cut: before,
    remove: before + after.slice(length),
    insert: before + piece + after,
    repeat: before + after.slice(0, length) + after,
    word:
      before + after.replace(/\b(?<=\W)\w+/, words[length < 8 ? 0 : (at * length) % words.length]),
    line: before + after.replace(/\n.*/, ""),
  }[kind];
}

function refusedOrDone(work) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

test.each(Object.entries(SAMPLES))("a damaged %s gives diagnostics or a tree", (file, samples) => {
  const damaged = fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([sample, edits]) => edits.reduce(applied, sample));
  fc.assert(
    fc.property(damaged, (text) => {
      const { document, diagnostics, entry } = checkFile(disk, file, ROBOT, { text, stubs: true });
      expect(entry !== undefined || diagnostics.length > 0).toBe(true);
      for (const each of diagnostics) {
        expect(formatDiagnostic(each, document.sources)).toMatch(/^t\.\w+:[1-9]\d*:[1-9]\d*: /);
      }
      if (file === "t.btc") refusedOrDone(() => formatBtc(file, text));
      if (entry) refusedOrDone(() => convertFile(disk, file, ROBOT, { text, stubs: true }));
    }),
    { seed: 7, numRuns: Number(process.env.ESPALIER_SEEDS ?? 200) },
  );
});
