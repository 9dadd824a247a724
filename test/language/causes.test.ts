import { expect, test } from "vitest";
import { formatDiagnostic } from "../../src/base/diagnostics.js";
import { checkDocument, checkFile } from "../../src/compiler/check.js";
import { disk } from "../../src/node/disk.js";
import { builder } from "../../src/tree.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { xml } from "../xml/support.js";

const ROBOT = { ...RANDOM_ROBOT, leaves: new Map() };
const TIMES = 300;

const FORMS = {
  btc: (lines, before) => `${before}\ntree main = Sequence {\n${lines}}`,
  xml: (lines) => xml(`<Sequence>\n${lines}</Sequence>`),
  yaml: (lines) => `behavior_tree:\n  type: Sequence\n  children:\n${lines}`,
};

function check(dialect, line, { before = "", stubs = false, times = TIMES } = {}) {
  const text = FORMS[dialect](`${line}\n`.repeat(times), before);
  return checkFile(disk, `t.${dialect}`, ROBOT, { text, stubs });
}

test.each([
  ["btc", "Beep"],
  ["btc", "Wait (ms <- paus)"],
  ["btc", "Drive (left <- 1, rihgt <- 1)"],
  ["btc", "Stop;"],
  ["xml", "<Beep/>"],
  ["xml", '<Stop _skipIf="tired"/>'],
  ["xml", '<Sleep mses="1"/>'],
  ["xml", '<Stop _skipif="bumper"/>'],
  ["yaml", "    - type: Beep"],
  ["yaml", "    - tpye: Stop"],
  ["yaml", "    - { type: Wait, ports: { ms: paus } }"],
])("in %s, `%s` over and over gives one message that has every place", (dialect, line) => {
  const { diagnostics } = check(dialect, line);
  expect(diagnostics).toHaveLength(1);
  const [{ span, also }] = diagnostics;
  expect(also.map(({ line }) => line - span.line)).toEqual(
    Array.from({ length: TIMES - 1 }, (_, index) => index + 1),
  );
});

test.each([
  ["a name, however it is read", "Wait (ms <- paus) S paus > 1", "tree S = Wait (ms <- paus)"],
  ["a node, however it is used", "Beep Beep (hz <- 1) Beep { Stop }", ""],
  ["a variable's type", "Wait (ms <- on) Drive (left <- on, right <- on)", "var on: bool = true"],
  ["a `const`'s value", "Drive (left <- FULL, right <- FULL)", "const FULL = 255"],
  ["a file that cannot be imported", "Beep Wait (ms <- pause)", 'import "gone.btc"'],
])("%s is one cause", (_, line, before) => {
  expect(check("btc", line, { before, times: 3 }).diagnostics).toHaveLength(1);
});

test("each name that nothing writes has a warning of its own", () => {
  const line = '<Stop _skipIf="heat > 1 || charge > 1"/>';
  const { diagnostics } = check("xml", line, { stubs: true });
  expect(diagnostics.map(({ message }) => message)).toEqual([
    "`heat` is read but never written",
    "`charge` is read but never written",
  ]);
});

test("the builder's messages are gathered too", () => {
  const { nodes, variable, main } = builder();
  const first = nodes.Wait({ ms: variable("paus") });
  const second = nodes.Wait({ ms: variable("paus") });
  const { diagnostics } = checkDocument(main(nodes.Sequence(first, second)), ROBOT);
  const [{ span, also }] = diagnostics;
  expect([diagnostics.length, also.map(({ line }) => line)]).toEqual([1, [span.line + 1]]);
});

test("a message lists a few of its other places, and counts the rest", () => {
  const lastLine = (times) => {
    const { diagnostics, document } = check("btc", "Beep", { times });
    return formatDiagnostic(diagnostics[0], document.sources).split("\n").at(-1);
  };
  expect(lastLine(3)).toBe("  Also at 4:1 and 5:1.");
  expect(lastLine(8)).toBe("  Also at 4:1, 5:1, 6:1, 7:1, 8:1 and 2 more places.");
});
