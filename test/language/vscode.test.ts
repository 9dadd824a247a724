import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { beforeAll, expect, test } from "vitest";
import { ARROWS, FUNCTIONS, PRECEDENCE } from "../../src/language/btc/operators.js";
import { UNITS } from "../../src/language/units.js";

const read = (file) =>
  readFileSync(new URL(`../../editors/vscode/${file}`, import.meta.url), "utf8");
const { contributes } = JSON.parse(read("package.json"));
let grammar;

beforeAll(async () => {
  const wasm = createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm");
  await oniguruma.loadWASM(readFileSync(wasm));
  const [{ scopeName, path }] = contributes.grammars;
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(read(path), path),
  });
  grammar = await registry.loadGrammar(scopeName);
});

function scopeOf(line, part) {
  const { tokens } = grammar.tokenizeLine(line, textmate.INITIAL);
  const token = tokens.find(
    ({ startIndex, endIndex }) => line.slice(startIndex, endIndex) === part,
  );
  return token?.scopes.at(-1);
}

test.each([
  ["tree main = Sequence {", "tree", "storage.type"],
  ["tree main = Sequence {", "main", "entity.name.function"],
  ["tree main = Sequence {", "Sequence", "entity.name.type.node"],
  ["tree Turn(inout ms: int = 400, child body) = body", "inout", "storage.modifier"],
  ["tree Turn(inout ms: int = 400, child body) = body", "int", "support.type"],
  ["tree Turn(inout ms: int = 400, child body) = body", "child", "storage.modifier"],
  ["param near = 0x1F # mm", "0x1F", "constant.numeric"],
  ['Stop # "not text"', '# "not text"', "comment.line.number-sign"],
  ['Log (text <- "# no comment")', "# no comment", "string.quoted.double"],
  ['Log (text <- "a \\"b\\" c")', '\\"', "constant.character.escape"],
  ['Open (path <- "C:\\", mode <- 1)', "mode", "variable.parameter.port"],
  ["Random (max <- 5, out -> x)", "max", "variable.parameter.port"],
  ['import "moves.btc"', "import", "keyword.control.import"],
  ["} else if (true) {", "else", "keyword.control.conditional"],
  ["} else if (true) {", "true", "constant.language"],
  ["  cruise: Drive", "cruise", "entity.name.label"],
  ["const near: int = 1.5m", "const", "storage.modifier"],
  ["const near: int = 1.5m", "1.5m", "constant.numeric"],
  ["Stop until front < 9", "until", "keyword.control.loop"],
  ["} until(bumper)", "until", "keyword.control.loop"],
  ["while (front > 9) {", "while", "keyword.control.loop"],
  ["Hysteresis (below <- 1 until <- 2)", "until", "variable.parameter.port"],
  ["Stop until = 3", "until", "variable.other"],
  ["stored var laps = 0", "stored", "storage.modifier"],
  ["stored = true", "stored", "variable.other"],
  ["while = const", "while", "variable.other"],
  ["while = const", "const", "variable.other"],
  ["variable && front.age", "variable", "variable.other"],
  ["variable && front.age", "front.age", "variable.other"],
])("in `%s`, `%s` is %s", (line, part, scope) => {
  expect(scopeOf(line, part)).toBe(`${scope}.btc`);
});

test("the grammar knows every function, operator, unit and arrow of the language", () => {
  for (const name of FUNCTIONS) expect(scopeOf(`${name}(x)`, name)).toBe("support.function.btc");
  for (const sign of [...Object.keys(PRECEDENCE), "+=", "-="]) {
    expect(scopeOf(`a ${sign} b`, sign)).toBe("keyword.operator.btc");
  }
  for (const unit of Object.keys(UNITS)) {
    expect(scopeOf(`a < 2${unit}`, `2${unit}`)).toBe("constant.numeric.btc");
  }
  for (const arrow of Object.values(ARROWS)) {
    expect(scopeOf(`a ${arrow} b`, arrow)).toBe("keyword.operator.arrow.btc");
  }
});

test("the language has comments and brackets", () => {
  const { comments, brackets } = JSON.parse(read(contributes.languages[0].configuration));
  expect(comments.lineComment).toBe("#");
  expect(brackets.map((pair) => pair.join(""))).toEqual(["{}", "()"]);
});
