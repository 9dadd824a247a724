import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatBtc } from "../../src/language/btc/format.js";
import { printDocument } from "../../src/language/btc/print.js";
import { formatFile } from "../../src/node/format-file.js";
import { TOUR, filesWith, meaning, readCleanly } from "./support.js";

const format = (text) => formatBtc("t.btc", text);

test("a tidy file stays as it is", () => {
  expect(format(TOUR)).toBe(TOUR);
});

test("an untidy file is laid out, and its comments stay where they were", () => {
  const untidy = `

param   near=- 200   # mm
tree main ( in a : int ) =
Fallback
{ # first

\t\tgo : Drive(left<-abs (a-1) ,
right<-0x10) Stop


  if(! a&&
b){Stop}
  else { }
# last

}
node A{in x out y}`;
  expect(format(untidy)).toBe(`param near = -200   # mm
tree main(in a: int) = Fallback { # first

    go: Drive (left <- abs(a - 1),
        right <- 0x10)
    Stop

    if (!a &&
        b) { Stop } else {}
    # last
}

node A {
    in x
    out y
}
`);
});

test("a file is rewritten only when asked, and keeps its line endings", () => {
  const file = filesWith({ "t.btc": "tree main=Stop\r\n" })("t.btc");
  expect(formatFile(file, { write: false })).toBe(true);
  expect(readFileSync(file, "utf8")).toBe("tree main=Stop\r\n");
  expect(formatFile(file, { write: true })).toBe(true);
  expect(readFileSync(file, "utf8")).toBe("tree main = Stop\r\n");
  expect(formatFile(file, { write: true })).toBe(false);
});

test.each([
  ["t.btc", Buffer.from("tree main=Sequence {"), /never closed/],
  ["t.btc", Buffer.from("tree main=Stop # café", "latin1"), /Save it as UTF-8/],
  ["t.yaml", Buffer.from("behavior_tree: { type: Stop }"), /not a .btc file/],
])("a file that could come to harm is left alone (%#)", (name, bytes, reason) => {
  const file = filesWith({ [name]: bytes })(name);
  expect(() => formatFile(file, { write: true })).toThrow(reason);
  expect(readFileSync(file)).toEqual(bytes);
});

const pick = fc.constantFrom;
const joined = (...parts) =>
  fc.tuple(...parts.map((p) => (typeof p === "string" ? pick(p) : p))).map((all) => all.join(""));
const many = (item) => fc.array(item, { maxLength: 3 }).map((all) => all.join(""));
const space = pick("", " ", "\t ");
const lineEnd = pick("\n", "\n\n\n  ", " # after\n", "\n#alone {\n");
const gap = fc.oneof(space, lineEnd);
const name = pick("a", "near", "variable", "min");
const atom = fc.oneof(
  name,
  pick("0", "0xF", "1.50", "1.5s", "20cm", "true", "front.age", '"#\\"\\\\ ("'),
);
const operator = pick("+", "- ", "*", "%", "&", "|", "^", "< ", ">=", "==", "&&", "||");
const shallow = { maxDepth: 3, depthIdentifier: "source" };

const { block } = fc.letrec((tie) => {
  const [value, node, body] = [tie("value"), tie("node"), tie("block")];
  return {
    value: fc.oneof(
      shallow,
      atom,
      joined(pick("- ", "!", "~"), value),
      joined("(", gap, value, gap, operator, gap, value, gap, ")"),
      joined("(", value, gap, "?", value, space, ":", gap, value, ")"),
      joined("max", space, "(", value, ",", gap, value, ")"),
    ),
    node: fc.oneof(
      shallow,
      pick("Stop", "A()"),
      joined("B", space, "(", gap, many(joined("p<-", space, value, ",", gap)), "q<->a", gap, ")"),
      joined("C", gap, body),
      joined("!", space, node),
      joined("(", node, gap, pick("&&", "||"), gap, fc.oneof(node, value), ")"),
      joined("(", node, " ", gap, "until ", gap, node, ")"),
      joined("while", gap, "(", node, ")", gap, body),
      joined("if", space, "(", node, ")", gap, body, gap, "else", gap, body),
    ),
    block: joined(
      "{",
      gap,
      many(
        joined(
          pick("", "", "go:", '"a b" : '),
          fc.oneof(
            node,
            joined(node, " until ", node),
            joined(pick("", "var "), name, space, "=", space, value),
            joined(name, space, pick("+=", "-="), space, value),
          ),
          lineEnd,
        ),
      ),
      "}",
    ),
  };
});

test("formatting keeps the meaning and all the text, and is stable", () => {
  fc.assert(
    fc.property(joined(gap, "tree main =", gap, "Sequence", gap, block, gap), (source) => {
      const document = readCleanly("t.btc", source);
      const formatted = format(source);
      expect(meaning(readCleanly("t.btc", formatted))).toEqual(meaning(document));
      expect(formatted.replace(/\s/g, "")).toBe(source.replace(/\s/g, ""));
      expect(format(formatted)).toBe(formatted);
      const printed = printDocument(document);
      expect(meaning(readCleanly("t.btc", printed))).toEqual(meaning(document));
      expect(format(printed)).toBe(printed);
    }),
    { seed: 3, numRuns: 300 },
  );
});
