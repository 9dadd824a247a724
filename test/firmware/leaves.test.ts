import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { MockRobot } from "../../src/desk/mock/mock-robot.js";
import { TreeRun } from "../../src/desk/mock/tree-run.js";
import { BoardClient } from "../../src/link/client.js";
import { uploadTree } from "../../src/link/upload.js";
import { projectIn } from "../../src/desk/project-code.js";
import { disk } from "../../src/node/disk.js";
import { moduleLoader } from "../../src/node/user-modules.js";
import { Drivers, Slot } from "../../src/runtime/abi.js";
import { RP2040 } from "../support/board-kinds.js";
import { blankRig, driveAt, testRobotFolder, withConfig } from "../support/rig.js";
import { describeOnRp2040 } from "../support/suites/firmware-suites.js";

/** The first few are whole numbers of 32 bits. */
const WORDS = ["0", "-0", "6 / 2", "2147483647", "-2147483648", "2147483648 - 1"];
const NO_WORDS =
  `0.5, undefined, null, true, "5", "", 2147483648, -2147483649, 4294967296, 1e21, NaN,
  Infinity, [7], {}, int`.split(/,\s+/);

const LEAVES = `
import { action, bool, condition, FAILURE, int, ref, RUNNING, SUCCESS, symbol } from "espalier";
import * as espalier from "espalier";
import { see } from "./seen.js";
export { Twice as Doubled } from "./more.js";

const VALUES: any[] = [${[...WORDS, ...NO_WORDS]}];
const x = { x: int() };

export const See = action({ inputs: { n: int() }, tick: (leaf) => (see(leaf.inputs), SUCCESS) });

export const Mix = action({
  inputs: { a: int(), b: int(), c: int(3), d: int(4), e: int(5), f: int(6), unused: int(7) },
  outputs: x,
  tick({ inputs: { f, a: first, b, c, d, e }, outputs }) {
    see([first, b, c, d, e, f]);
    outputs.x((first + b) | 0);
    return SUCCESS;
  },
});
export const Flags = condition({
  inputs: { yes: bool(), no: bool() },
  test: (leaf) => (see([leaf.inputs.no, leaf.inputs.yes]), leaf.inputs.yes && !leaf.inputs.no),
});
export const Kinds = action({
  inputs: { text: symbol(), flag: bool(), thing: ref<any>({ deep: { n: 1.5 } }) },
  outputs: { said: symbol(), not: bool(), made: ref<any>() },
  tick({ inputs, outputs }) {
    see([inputs.text, inputs.flag, inputs.thing?.deep?.n ?? "none"]);
    outputs.said(\`\${inputs.text}!\`);
    outputs.not(!inputs.flag);
    outputs.made({ deep: inputs.flag ? { n: (inputs.text as string).length } : undefined });
    return espalier.SUCCESS;
  },
});
export const Count = action({
  inputs: { to: int() },
  outputs: x,
  setup: () => ({ n: 0, runs: 0 }),
  start({ inputs, state }) {
    state.n = -inputs.to;
  },
  tick({ inputs, outputs, state }) {
    if (++state!.n < 0) return RUNNING;
    outputs.x(100 * inputs.to + state.n);
    return SUCCESS;
  },
  end: ({ state }, outcome) => see([state.n, outcome]),
});
export const Bump = action({
  inputs: { n: int() },
  outputs: { n: int() },
  tick({ inputs, outputs }) {
    outputs.n(0.5);
    outputs.n(inputs.n + 1);
    return FAILURE;
  },
});
export const Remember = action({
  inputs: { n: int() },
  setup: () => ({ kept: [] as (() => number)[] }),
  tick({ inputs: { n }, state }) {
    for (let i = 0; i < 2; i++) state.kept.push(() => n + i);
    n *= 2;
    if (state.kept.length < 4) return RUNNING;
    see(state.kept.splice(0, 4).map((kept) => kept()));
    return SUCCESS;
  },
});
export const Follow = action({
  inputs: { n: int() },
  setup: () => ({ first: undefined as any }),
  tick({ inputs, state }) {
    if (!state.first) return (state.first = () => inputs.n), RUNNING;
    see(state.first());
    state.first = undefined;
    return SUCCESS;
  },
  end: ({ inputs }) => see(inputs.n),
});
export const Result = action({
  inputs: { n: int() },
  outputs: x,
  tick({ inputs, outputs }) {
    outputs.x(VALUES[inputs.n]);
    return SUCCESS;
  },
});
export const Write = action({
  inputs: { n: int() },
  outputs: x,
  tick: ({ inputs, outputs }) => ([VALUES[inputs.n]].forEach(outputs.x), SUCCESS),
});
export const Steer = action({
  inputs: { left: int(), right: int() },
  drives: true,
  tick({ inputs, drive }) {
    drive(VALUES[inputs.left], VALUES[inputs.right]);
    return RUNNING;
  },
});
export const Return = action({ inputs: { n: int() }, tick: ({ inputs }) => VALUES[inputs.n] });
export const Answer = condition({ inputs: { n: int() }, test: ({ inputs }) => VALUES[inputs.n] });

function risky(n: number): number {
  if (n > 0) throw new Error("risk " + n);
  return n;
}
export const Risk = action({
  inputs: { before: int(0), within: int(0), flag: bool(true) },
  outputs: { x: int(), y: int() },
  tick({ inputs, outputs }) {
    risky(inputs.before);
    outputs.y(1);
    see(inputs.flag);
    outputs.x(risky(inputs.within));
    return SUCCESS;
  },
});
export const Throw = condition({ inputs: { n: int() }, test: ({ inputs }) => risky(inputs.n) < 0 });
export const Catch = action({
  inputs: { n: int() },
  outputs: x,
  tick({ inputs, outputs }) {
    try {
      risky(inputs.n);
      outputs.x(inputs.n);
    } catch (error) {
      see((error as Error).message);
    }
    return SUCCESS;
  },
});
export const Mended = action({
  inputs: { n: int(), text: symbol("abc"), thing: ref<any>(null) },
  outputs: x,
  tick({ inputs, outputs }) {
    see([inputs.text.indexOf("cd"), (inputs.n / 13).toFixed(1), \`\${inputs.thing?.a}\`]);
    outputs.x(Math.floor(Math.sqrt(inputs.n)) << (inputs.n + 8));
    return SUCCESS;
  },
});

export const Inner = condition({ inputs: { n: int() }, test: ({ inputs }) => inputs.n > 1 });
export const Outer = condition({ inputs: { n: int() }, test: (leaf) => !Inner.test(leaf) });
`;

const FILES = {
  "espalier.config.ts": `export default { board: "rp2040", tickMs: 5, motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" },
    right: { driver: "two-input", in1: "D4", in2: "D5" } } };`,
  "leaves.ts": LEAVES,
  "more.ts": `import { action, int, SUCCESS } from "espalier";
    export const Twice = action({ inputs: { n: int() }, outputs: { x: int() },
      tick: function (leaf) { leaf.outputs.x(2 * leaf.inputs.n); return SUCCESS; } });`,
  "seen.ts": `export const seen: string[] = [];
    export function see(value: unknown): void { seen.push(JSON.stringify(value)); }`,
  "robot.ts": `import { seen } from "./seen.js";
    declare const global: { seen: unknown };
    export default () => ((global.seen = seen), {});`,
  "trees/main.btc": driveAt(0),
};

const LEFT_ALONE = ["Follow", "Inner", "Outer", "See"];
const SEE = "See (n <- x)";
const every = (values) => values.map((_, n) => n);
const VALUES = [...WORDS, ...NO_WORDS];

/** What the tree runs, and the values of its `param n` to run it with. */
const CASES = {
  "many arguments": [`Mix (a <- n, b <- -9, x -> x) ${SEE}`, [0, 2147483647, -2147483648]],
  bools: ["Flags (yes <- bool(n), no <- n == 1) See (n <- 1)", [0, 1, 256]],
  "texts and refs": [
    `Kinds (text <- "a", flag <- n > 0, said -> said, not -> not, made -> made)
     Kinds (text <- said, flag <- not, thing <- made, said -> said, not -> not, made -> made)`,
    [0, 1],
  ],
  "a state for each use": [
    `Parallel { Count (to <- n, x -> x) Count (to <- 2, x -> y) } ${SEE} See (n <- y)`,
    [1, 3],
  ],
  "a port that goes both ways": [`x = n ForceSuccess { Bump (n <-> x) } ${SEE}`, [4, 2147483647]],
  "closures kept for later": [
    "ReactiveSequence { x += 1 Remember (n <- x) } ReactiveSequence { y += 1 Follow (n <- y) }",
    [0],
  ],
  "an output that is returned": [`Result (n <- n, x -> x) ${SEE}`, every(VALUES)],
  "an output that is written": [`Write (n <- n, x -> x) ${SEE}`, every(VALUES)],
  "a left speed": ["Steer (left <- n, right <- 2)", [2, 3, 6, 7, 10, 12]],
  "a right speed": ["Steer (left <- 2, right <- n)", [4, 6, 9, 16]],
  "an action's result": ["Return (n <- n) See (n <- 1)", [0, 2, 7, 9]],
  "a condition's result": ["Answer (n <- n) See (n <- 1)", [0, 2, 7, 9]],
  "a throw before the output": [`Risk (before <- n, x -> x, y -> y) ${SEE}`, [0, 1]],
  "a throw within the output": [`Risk (within <- n, x -> x, y -> y) ${SEE}`, [1]],
  "a throw in a condition": ["Throw (n <- n) See (n <- 1)", [-1, 1]],
  "a throw that is caught": [`x = 5 Catch (n <- n, x -> x) ${SEE}`, [-1, 1]],
  "what the build mends": [`Mended (n <- n, x -> x) ${SEE}`, [25]],
  "a leaf that calls another": ["Outer (n <- n) Inner (n <- n + 1) See (n <- 1)", [1, 2]],
  "a leaf from another file": [`Doubled (n <- n, x -> x) ${SEE}`, [21, 2147483647]],
};

const TICKS = 4;
/** The board raises this pin when it has run a case. */
const DONE = RP2040.pins.unwired;
const treeOf = (nodes) => `param n = 0
var x: int = 0
var y: int = 0
tree main = Sequence { ForceSuccess { Sequence { ${nodes} } } Drive (left <- 1, right <- 1) }`;

const folder = testRobotFolder();
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
const load = moduleLoader(folder);
const project = projectIn(disk, join(folder, "espalier.config.ts"), load);

function atDesk(compiled, n) {
  const robot = new MockRobot(compiled.shape);
  const run = new TreeRun(compiled, robot);
  run.start();
  run.set("n", n);
  for (let tick = 0; tick < TICKS; tick++) {
    robot.time += compiled.shape.tickMs;
    run.tick();
  }
  const { fault } = run.machine;
  return {
    seen: load(join(folder, "seen.ts")).seen.splice(0),
    fault: fault ? [fault.error.message, fault.node] : null,
    wheels: [run.pool[Slot.Left], run.pool[Slot.Right]],
  };
}

describeOnRp2040("leaves that the build rewrites", () => {
  describe.each(["thumb", "js"])("with the %s emitter", (emitter) => {
    let rig, client, lockedAtFirst;

    const upload = (text) => uploadTree(client, rig.project, rig.tree(text), { save: false });

    /** By the board's own timer, so that machine code makes the calls where there is some. */
    async function onBoard(compiled, numbers) {
      const { slot } = compiled.map.variables.find(({ name }) => name === "n");
      await client.run(`var left=[${numbers}];global.outcomes=[];${DONE}.reset();
        function begin(){pool[${slot}]=left.shift();machine.start(1)}
        var timer=setInterval(function(){
          var f=machine.fault;
          if(!f&&pool[${Slot.Ticks}]<${TICKS})return;
          outcomes.push({seen:seen.splice(0,99),fault:f?[f.error.message,f.node]:null,
            wheels:[pool[${Slot.Left}],pool[${Slot.Right}]]});
          machine.stop();
          if(left.length)return begin();
          clearInterval(timer);${DONE}.set()
        },${compiled.shape.tickMs});
        begin()`);
      rig.board.runUntil(() => rig.board.level(DONE));
      return client.run("var all=outcomes;delete global.outcomes;return all");
    }

    /** Those that only a lock keeps. The rest grow a little, as built-in classes are first used. */
    async function lockedVariables() {
      await upload(driveAt(0));
      return client.run("return process.memory().usage-E.getSizeOf(global)");
    }

    beforeAll(async () => {
      rig = await (await blankRig(RP2040, withConfig(project, { emitter }))).flash();
      client = await BoardClient.connect(rig.port());
      lockedAtFirst = await lockedVariables();
    });

    afterAll(async () => {
      expect(await lockedVariables(), "variables left locked").toBe(lockedAtFirst);
    });

    test("are all but those that could tell", async () => {
      const { unwrapped } = rig.firmware.facts;
      expect([...project.shape.leaves.keys()].filter((name) => !unwrapped.has(name))).toEqual(
        LEFT_ALONE,
      );
      expect((await client.status()).drivers).toBe(
        emitter === "thumb" ? Drivers.MachineCode : undefined,
      );
    });

    test.each(Object.keys(CASES))("agree with the desk: %s", async (name) => {
      const [nodes, numbers] = CASES[name];
      const { compiled } = rig.tree(treeOf(nodes));
      await upload(treeOf(nodes));
      const outcomes = await onBoard(compiled, numbers);
      numbers.forEach((n, place) =>
        expect(outcomes[place], `n = ${n}`).toEqual(atDesk(compiled, n)),
      );
    });
  });
});
