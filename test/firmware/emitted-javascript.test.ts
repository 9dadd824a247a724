import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { compileFile } from "../../src/compiler/compile.js";
import { emitJavaScript } from "../../src/backends/emit-js.js";
import { binderSource } from "../../src/compiler/leaf-glue.js";
import { layoutOf } from "../../src/compiler/shape.js";
import { disk } from "../../src/node/disk.js";
import { Call, Mode, Slot } from "../../src/runtime/abi.js";
import { linuxEspruinoFile } from "../support/firmware-files.js";
import { describeOnLinuxEspruino, describeOnRp2040 } from "../support/suites/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { AWKWARD_NUMBERS, RANDOM_ROBOT, randomLeaves, randomTree } from "../support/random-tree.js";
import { Rp2040Board } from "../support/boards/index.js";

/**
 * ES5 that runs a tree's emitted code and its leaves' glue on scripted leaves, and gives the pool
 * after every tick. Node and Espruino must make the same of it.
 */
function script(text, ticks) {
  const shape = { ...RANDOM_ROBOT, leaves: randomLeaves(0, []) };
  const { program, manifest } = compileFile(disk, "random.btc", shape, { text });
  const layout = layoutOf(shape);
  const binders = [...shape.leaves.values()].map(
    (leaf) => `(${binderSource(leaf, layout)}).bind(0, leaf)`,
  );
  const pairs = [...manifest.initial, ...manifest.safe, ...Object.values(manifest.params).flat()];
  return `(function () {
    var turn = 0, seen = [], m = new Int32Array(${manifest.words}), c = [], i;
    var refs = ${JSON.stringify(manifest.constants)}, texts = ${JSON.stringify(manifest.texts)};
    var leaf = {
      setup: function () {}, start: function () {}, end: function () {},
      test: function (x) { return (x.inputs.n & 1) == turn++ % 2; },
      tick: function (x) {
        if (x.drive) x.drive(turn * 37 - 150, -turn);
        if (x.outputs.sum) { x.outputs.sum(x.inputs.n); x.outputs.said(x.inputs.on ? "attic" : x.inputs.word); x.outputs.made(turn); }
        return 64 + ((turn++ * 7) >> 2) % 3;
      }
    };
    for (i = 0; i < ${Call.FirstLeaf}; i++) c.push(function () {});
    c[${Call.BadResult}] = c[${Call.BadOutput}] = function () { throw Error("fault"); };
    var binders = [${binders}];
    ${JSON.stringify(manifest.uses)}.forEach(function (use) { binders[use](m, c, {}, refs, texts); });
    var pairs = [${[...pairs, Slot.Mode, Mode.Running, Slot.Seed, 99]}];
    for (i = 0; i < pairs.length; i += 2) m[pairs[i]] = pairs[i + 1];
    var step = new Function("m", "c", ${JSON.stringify(emitJavaScript(program).source)})(m, c);
    for (i = 1; i <= ${ticks}; i++) {
      m[${shape.sensors[0].slot}] = i * 317 % 1200;
      m[${shape.sensors[1].slot}] = i % 3 == 0;
      if (i == ${ticks}) m[${Slot.Mode}] = ${Mode.Halting};
      step(1767225600000.5 + 20 * i);
      seen.push(m.join(","));
    }
    return seen;
  })()`;
}

function arithmetic(numbers) {
  const results = ["+", "-", "*", "/", "%", "&", "|", "^"].map((operator) => `a ${operator} b`);
  const lines = [
    ...results,
    "abs(a)",
    "min(a, b)",
    "a * 2097151",
    "int(a < b)",
    "int((a < b) == (b < 7))",
  ];
  const body = lines.map((line) => `sum = (sum * 31) ^ (${line})`).join("\n");
  const setPair = (a, b) => `a = ${a}\nb = ${b}\nWait (ms <- 1)`;
  const pairs = numbers.flatMap((a) => numbers.map((b) => setPair(a, b))).join("\n");
  return `tree main = Parallel { Sequence {\n${pairs}\n}\n Forever { Sequence {\n${body}\n} } }`;
}

const onNode = (source) => new Function(`return ${source}`)();

/** From a file, as the console takes far longer over a line of this length. */
function onEspruino(source) {
  const cwd = folderWith({ "run.js": `print("<<" + JSON.stringify(${source}) + ">>");` });
  const output = execFileSync(linuxEspruinoFile, ["run.js"], { cwd, encoding: "utf8" });
  expect(output).not.toMatch(/Uncaught/);
  return JSON.parse(/<<(.*)>>/.exec(output)[1]);
}

describeOnLinuxEspruino("emitted JavaScript on the Linux interpreter", () => {
  test("random trees do as they do on Node", () => {
    for (let seed = 0; seed < 120; seed++) {
      const source = script(randomTree(seed, 2 + (seed % 60)), 20);
      expect(onEspruino(source), `seed ${seed}`).toEqual(onNode(source));
    }
  });

  test("arithmetic wraps as it does on Node", () => {
    const source = script(arithmetic(AWKWARD_NUMBERS), AWKWARD_NUMBERS.length ** 2 + 1);
    expect(onEspruino(source)).toEqual(onNode(source));
  });
});

describeOnRp2040("emitted JavaScript on the RP2040", () => {
  test("arithmetic wraps as it does on Node, whatever the boot ROM makes of NaN", () => {
    const numbers = [0, -1, 7, 305419896, 2147483647, -2147483648];
    const source = `${script(arithmetic(numbers), numbers.length ** 2 + 1)}.pop()`;
    expect(new Rp2040Board().evaluate(source)).toEqual(onNode(source));
  });
});
