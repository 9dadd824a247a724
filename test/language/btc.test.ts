import { describe, expect, test } from "vitest";
import { printDocument } from "../../src/language/btc/print.js";
import { readDocument } from "../../src/language/read.js";
import { disk } from "../../src/node/disk.js";
import { TOUR, brief, filesWith, meaning, readCleanly } from "./support.js";

const inBlock = (body) => `tree main = Sequence {\n${body}\n}`;
const childrenOf = (body) => meaning(readCleanly("t.btc", inBlock(body))).trees[0].root.children;
const errorsOf = (text) => readDocument(disk, "t.btc", text).diagnostics.map(brief);

describe("syntax", () => {
  test.each([
    ["a + b * c < d", "(a + (b * c)) < d"],
    ["a & 2 == 2", "(a & 2) == 2"],
    ["a | b ^ c & d", "a | (b ^ (c & d))"],
    ["a - b - c", "(a - b) - c"],
    ["a || b && !c", "a || (b && (!c))"],
    ["a && b ? c : d ? e : f", "(a && b) ? c : (d ? e : f)"],
    ["x = 0x10 + - 5", "x = 16 + -5"],
    ["A (B)", "A\nB"],
    ["A (1 < x)", "A\n1 < x"],
    ["a\n-b < 1", "a\n(-b < 1)"],
    ["(a\n&& b)", "a && b"],
    ["A (x <- 1 y -> z,,)", "A (\n x <- 1, # why\n y -> z\n)"],
    ["A\n{ B }", "A { B }"],
    ["if (a)\n{ B }\n# why\nelse if (c) { D }", "if (a) { B } else { if (c) { D } }"],
    ["if { a B C }", "if (a) { B } else { C }"],
    ["if { a }", "if (a) { false }"],
    ["a\u00a0<\u00a0b", "a < b"],
  ])("`%s` reads as `%s`", (written, meant) => {
    expect(childrenOf(written)).toEqual(childrenOf(meant));
  });

  test("a name that starts like a keyword is a name", () => {
    const names = ["variable", "iffy", "trees", "min"];
    expect(childrenOf(names.join("\n")).map(({ name }) => name)).toEqual(names);
  });

  test("operands stay nodes until an operator needs their values", () => {
    expect(childrenOf("a && (b) < 1 || C (x <- a && b)")).toMatchObject([
      {
        kind: "or",
        operands: [
          { kind: "and", operands: [{ kind: "call", name: "a" }, { kind: "test" }] },
          { kind: "call", ports: [{ direction: "in", value: { operator: "&&" } }] },
        ],
      },
    ]);
  });

  test.each([
    [String.raw`"a\nb\\c\d"`, "a\nb\\c\\d"],
    [String.raw`"say \"hi\", (\"now\")"`, 'say "hi", ("now")'],
    [String.raw`"C:\"`, "C:\\"],
    [String.raw`"C:\", other <- "x"`, "C:\\"],
    ['"two\nlines # here"', "two\nlines # here"],
  ])("the string %s", (written, value) => {
    expect(childrenOf(`A (text <- ${written})`)[0].ports[0].value).toEqual({ kind: "text", value });
  });

  test("printing keeps the meaning", () => {
    const document = readCleanly("t.btc", TOUR);
    expect(meaning(readCleanly("t.btc", printDocument(document)))).toEqual(meaning(document));
  });
});

describe("a mistake gets one error, at its place, with a fix", () => {
  test.each([
    ["Drive (left = 50, right <- 50)", /^2:13 Expected an arrow.*`left <- value`/],
    ["Wait (500)", /^2:7 Expected a port's name/],
    ["Wait (ms <- 500us)", /^2:13 `500us` is not a number.*The units are/],
    ["Wait (ms <- 500\nStop", /^2:6 This `\(` is never closed/],
    ['Scan (heading -> "angle")', /^2:18 .*`heading -> angle`/],
    ["front <-5", /^2:7 .*`< -1`/],
    ["if (a = 3) { Stop } else { Stop }", /^2:7 .*`==`/],
    ["if a { Stop }", /^2:4 Expected `\(`/],
    ["if (a) Stop", /^2:8 Expected `{`/],
    ["Stop\nelse { Stop }", /^3:1 This `else` follows no `if`/],
    ["0 < a < 3", /^2:7 .*`a < b && b < c`/],
    ["a &&\nb", /^2:3 .*line break/],
    ["a\n&& b", /^3:1 .*line break/],
    ["x = clmp(a, 0, 1)", /^2:5 .*Did you mean `clamp`/],
    ["A (x <- 1) + 1", /^2:1 A node has no value/],
    ["Stop;", /^2:5 No `;`/],
    ["Stop // why", /^2:6 .*`#`/],
    ["  param x = 1", /^2:3 A `param` belongs outside/],
    ['Log (text <- "oops)\nLog (text <- "fine")', /^2:14 This string is never closed/],
    ["Log (text <- “hi”)", /^2:14 .*curly quotes/],
    ['Log (text <- "hi”)', /^2:14 .*curly quotes/],
    ["Log (text <- 'hi')", /^2:14 .*single quotes/],
    ["x = –5", /^2:5 .*en dash.*`-`/],
    ["Stop\u200b", /^2:5 An invisible character \(U\+200B\)/],
    ["größe = 1", /^2:1 .*A to Z/],
    ["  Fallback {\n    Stop", /^2:12 This `{` is never closed/],
    ["Stop\n}", /^4:1 This `}` closes nothing/],
  ])("%j", (body, expected) => {
    expect(errorsOf(inBlock(body))).toEqual([expect.stringMatching(expected)]);
  });

  test("every error is reported in one run, and later trees are still read", () => {
    const { document, diagnostics } = readDocument(
      disk,
      "t.btc",
      "param a =\ntree main = Sequence {\n  if (a = 1) { Wait (5) }\n  b +\ntree B(x) = Stop\ntre C = Stop\ntree D = Stop",
    );
    expect(diagnostics.map(({ span }) => span.line)).toEqual([1, 2, 3, 3, 4, 5, 6]);
    expect(document.trees.map(({ name }) => name)).toEqual(["main", "B", "D"]);
  });
});

describe("limits", () => {
  const nested = (levels) => `tree main = ${"A { ".repeat(levels - 1)}B${" }".repeat(levels - 1)}`;

  test("64 levels are read", () => {
    expect(errorsOf(nested(64))).toEqual([]);
  });

  test.each([
    ["65 levels", nested(65)],
    ["blocks", nested(100_000)],
    ["brackets", inBlock("(".repeat(100_000))],
    ["signs", inBlock(`${"!-".repeat(100_000)}a`)],
    ["a sum", inBlock(`x = 1${" + 1".repeat(100_000)}`)],
    ["a default", `param x = a${" && a".repeat(100_000)}`],
    ["choices", inBlock(`x = ${"a ? 1 : ".repeat(100_000)}1`)],
    ["else if", inBlock(`${"if (a) {} else ".repeat(50_000)}{}`)],
  ])("too deep: %s", (_, text) => {
    const { diagnostics, complete } = readDocument(disk, "t.btc", text);
    expect(diagnostics.map(({ code }) => code)).toEqual(["too-deep"]);
    expect(complete).toBe(false);
  });

  test("a flood of errors is cut short", () => {
    const errors = errorsOf(inBlock("Stop;\n".repeat(6000)));
    expect(errors).toHaveLength(2);
    expect(errors.at(-1)).toMatch(/Stopped reading after 5000 errors/);
  });

  test("a file over 1 MB is refused", () => {
    const path = filesWith({ "big.btc": "#".repeat(1024 * 1024 + 1) });
    expect(() => readDocument(disk, path("big.btc"))).toThrow(/too large.*1 MB/);
  });
});

describe("files", () => {
  const utf16 = Buffer.from(`\uFEFF${TOUR.replaceAll("\n", "\r\n")}`, "utf16le");

  test.each([
    ["CRLF", TOUR.replaceAll("\n", "\r\n")],
    ["CR", TOUR.replaceAll("\n", "\r")],
    ["a byte-order mark", `\uFEFF${TOUR}`],
    ["UTF-16", utf16],
    ["big-endian UTF-16", Buffer.from(utf16).swap16()],
    ["no last newline", TOUR.trimEnd()],
  ])("with %s reads the same, positions and all", (_, content) => {
    const file = filesWith({ "t.btc": content })("t.btc");
    expect(readCleanly(file).trees).toEqual(readCleanly(file, TOUR).trees);
  });

  test("imports are relative, read once, and may form a cycle", () => {
    const path = filesWith({
      "main.btc": 'import "lib/a.btc"\nimport "lib\\b.btc"\ntree main = A',
      "lib/a.btc": 'import "../main.btc"\nimport "./b.btc"\ntree A = B',
      "lib/b.btc": "param near = 1\ntree B = Stop",
    });
    const { trees, globals } = readCleanly(path("main.btc"));
    expect(trees.map(({ name }) => name)).toEqual(["main", "A", "B"]);
    expect(globals.map(({ span }) => span.file)).toEqual([path("lib/b.btc")]);
  });

  test("a missing import is an error at its line, and a missing file a refusal", () => {
    const path = filesWith({ "main.btc": '\nimport "gone.btc"' });
    expect(readDocument(disk, path("main.btc")).diagnostics.map(brief)).toEqual([
      expect.stringMatching(/^2:8 Cannot read .*gone\.btc: there is no such file/),
    ]);
    expect(() => readDocument(disk, path("gone.btc"))).toThrow(/no such file/);
    expect(() => readDocument(disk, path("."))).toThrow(/it is a folder/);
  });
});
