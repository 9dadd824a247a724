import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { BUILT_INS } from "../../src/compiler/nodes/catalogue.js";
import { SUCCESS, action, bool, int, ref } from "../../src/index.js";
import { printDocument } from "../../src/language/btc/print.js";
import { builder, compile } from "../../src/tree.js";

test("the builder makes what a .btc file holds", () => {
  const Scan = action({ outputs: { heading: int() }, tick: () => SUCCESS });
  const { nodes, variable, param, when, subtree, main } = builder({ Scan });
  const { ReactiveFallback, Sequence, Drive, Timeout } = nodes;
  const [front, angle, near] = [variable("front"), variable("angle"), param("near", 200)];
  const Turn = subtree("Turn", { inputs: { clockwise: bool(), ms: int(400) } }, (ports) =>
    when(ports.clockwise, Timeout({ ms: ports.ms }, Drive({ left: 60, right: -60 }))),
  );
  const avoid = Sequence(
    front.lt(near).or(front.minus(1).times(2).abs().eq(0).not()),
    nodes.Scan({ heading: angle }),
    angle.set(angle.clamp(-90, 90)),
    angle.set(angle.sign().map(-1, 1, 0, 180)),
    Turn({ clockwise: angle.gt(0) }),
  );
  expect(printDocument(main(ReactiveFallback(avoid.labelled("avoid"), false))))
    .toBe(`param near = 200

tree main = ReactiveFallback {
    avoid: Sequence {
        front < near || !(abs((front - 1) * 2) == 0)
        Scan (heading -> angle)
        angle = clamp(angle, -90, 90)
        angle = map(sign(angle), -1, 1, 0, 180)
        Turn (clockwise <- angle > 0)
    }
    false
}

tree Turn(in clockwise: bool, in ms: int = 400) = if (clockwise) {
    Timeout (ms <- ms) {
        Drive (left <- 60, right <- -60)
    }
}
`);
});

test("a built tree runs, on an object that the program sets", () => {
  const Measure = action({
    inputs: { arm: ref() },
    outputs: { reach: int() },
    tick({ inputs, outputs }) {
      outputs.reach(inputs.arm.reach);
      return SUCCESS;
    },
  });
  const { nodes, global, variable, main } = builder({ Measure });
  const reach = variable("reach");
  const root = nodes.Sequence(
    nodes.Measure({ arm: global("arm"), reach }),
    nodes.Drive({ left: reach, right: reach.negated() }),
  );
  const tree = compile(main(root), { leaves: { Measure } });
  const instance = tree.createInstance({ values: { arm: { reach: 40 } } });
  expect([instance.tick(), instance.motors]).toEqual(["running", { left: 40, right: -40 }]);
});

test("an error points at the line that built the node", () => {
  const { nodes, main } = builder();
  const [, line] = /builder\.test\.ts:(\d+)/.exec(new Error().stack);
  const root = nodes.Drive({ left: 500, right: 0 });
  expect(() => compile(main(root))).toThrow(`builder.test.ts:${Number(line) + 1}:`);
});

test("a tree that is too deep or too large is refused", () => {
  const { nodes, main } = builder();
  const stacked = (levels, wrap) => Array(levels).fill().reduce(wrap, nodes.Stop());
  expect(() => stacked(100_000, (node) => nodes.Inverter(node))).toThrow(/64 levels/);
  const doubled = stacked(60, (node) => nodes.Sequence(node, node));
  expect(() => compile(main(doubled))).toThrow(/once its subtrees are expanded/);
});

test("the types refuse mistakes, and know every built-in node and port", () => {
  const file = fileURLToPath(new URL("builder-types.ts", import.meta.url));
  const program = ts.createProgram([file], {
    strict: true,
    target: ts.ScriptTarget.ES2022,
    lib: ["lib.es2023.d.ts"],
    types: [],
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  });
  const source = program.getSourceFile(file);
  const errors = program.getSemanticDiagnostics(source);
  expect(errors.map((each) => ts.flattenDiagnosticMessageText(each.messageText, " "))).toEqual([]);

  const checker = program.getTypeChecker();
  const [builtIn] = checker.getExportsOfModule(checker.getSymbolAtLocation(source));
  const typed = checker
    .getTypeOfSymbol(builtIn)
    .getProperties()
    .map((node) => {
      const [first] = checker.getTypeOfSymbol(node).getCallSignatures()[0].parameters;
      const ports = first?.name === "ports" ? checker.getTypeOfSymbol(first).getProperties() : [];
      return [node.name, ports.map(({ name }) => name).sort()];
    });
  const real = [...BUILT_INS].map(([name, { ports = {} }]) => [name, Object.keys(ports).sort()]);
  expect(Object.fromEntries(typed)).toEqual(Object.fromEntries(real));
});

test("a second subtree of one name is refused, as it would run as the first", () => {
  const { nodes, subtree } = builder();
  const move = (speed) => subtree("Move", {}, () => nodes.Drive({ left: speed, right: speed }));
  move(50);
  expect(() => move(-50)).toThrow(/builder.test.ts:\d+:\d+: There is a tree called `Move` already/);
});

test("a number that is no int is named as it is", () => {
  const { nodes, main } = builder();
  expect(() => compile(main(nodes.Wait({ ms: NaN })))).toThrow("`NaN` is not one");
});
