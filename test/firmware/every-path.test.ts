import { join } from "node:path";
import { expect, test } from "vitest";
import { checksum } from "../../src/base/checksum.js";
import type { BoardClient } from "../../src/link/client.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { loadProject } from "../../src/node/project.js";
import type { Config } from "../../src/robot/config.js";
import type { Firmware } from "../../src/robot/firmware.js";
import { Box } from "../../src/runtime/black-box/layout.js";
import { Event, Op } from "../../src/runtime/protocol.js";
import { RP2040 } from "../support/board-kinds.js";
import type { Rp2040Board } from "../support/boards/index.js";
import { functionsAddedTo, markPaths, MARKS_ADDRESS } from "../support/coverage.js";
import { describeOnRp2040 } from "../support/suites/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { Rig, testRobotFolder, withConfig } from "../support/rig.js";
import { set } from "../support/suites/uploading-suite.js";

// Espruino parses a function only as it runs it, so a path that no test takes may not even parse.

const STORAGE = 'require("Storage")';
/** Takes the alarm that machine code needs, until the chip is reset. */
const FAIL_SELF_CHECK = "poke32(0x40054038,peek32(0x40054038)|4)";
const PINS = [2, 3, 4, 5, 8, 16, 18, 20, 22];

const LEAVES = `import { action, bool, condition, int, ref, symbol, RUNNING, SUCCESS } from "espalier";
declare const global: any;
export const Obey = action({
  inputs: { a: int(1), b: bool(true), c: symbol("c"), d: ref([1]) },
  outputs: { a: int(), b: bool(), c: symbol(), d: ref() },
  drives: true,
  setup: (robot) => global.setup?.(robot.now()),
  start: () => {},
  tick({ inputs, outputs, drive }) {
    outputs.a(inputs.a); outputs.b(inputs.b); outputs.c("new"); outputs.d(inputs.d); drive(5, 5);
    return global.order ? global.order(outputs) : RUNNING;
  },
  end: () => global.end?.(),
});
export const Yes = condition({ test: () => true });
export const Done = action({ tick: () => SUCCESS });
`;
const EXTENSION =
  "declare const global: any;\nexport default () => (global.make?.(), { stop: () => global.onStop?.() });";

const TREE = `param speed = 50
param flag = true
param finish = false
tree main = ReactiveFallback {
  finish
  ReactiveSequence {
    Yes
    Done
    lamp = flag
    fan = abs(speed)
    arm = 45
    Parallel {
      Sequence { a = 1\n b = true\n c = "c"\n Obey (a <-> a, b <-> b, c <-> c, d <-> d) }
      ReactiveSequence { e = d\n Drive (left <- speed, right <- speed) }
    }
  }
}`;

const STORING = `stored var runs = 0
stored var seen = false
tree main = Sequence {
  runs += 1
  seen = true
  Wait (ms <- 1s)
  Drive (left <- runs, right <- 0, ms <- 300)
  Drive (left <- 0, right <- runs)
}`;

const common = {
  board: "rp2040",
  once: true,
  tickMs: 50,
  startAfterMs: 300,
  sonars: { front: { trigger: "D10", echo: "D11" } },
  inputs: { bumper: { type: "digital", pin: "D7" }, battery: { type: "analog", pin: "D26" } },
  outputs: {
    lamp: { type: "digital", pin: "D8" },
    fan: { type: "pwm", pin: "D20" },
    arm: { type: "servo", pin: "D22" },
  },
  button: { pin: RP2040.pins.button },
  statusLed: "D25",
  // The black box has a shorter tour of its own.
  pools: { log: 0 },
} satisfies Partial<Config>;

const CONFIGS: Config[] = [
  {
    ...common,
    emitter: "thumb",
    motors: {
      left: { driver: "two-input", in1: "D2", in2: "D3" },
      right: { driver: "three-pin", in1: "D4", in2: "D5", pwm: "D16" },
    },
  },
  {
    ...common,
    emitter: "js",
    motors: {
      left: { driver: "servo", pin: "D18" },
      right: { driver: "direction-pwm", direction: "D4", pwm: "D16" },
    },
  },
];

const frame = (...parts: unknown[]) => `$E(${checksum(parts.join())},${JSON.stringify(parts)})`;

/** Provokes all that the firmware can do, with no reset of the chip, and notes what comes of it. */
async function tour(rig: Rig<Rp2040Board>): Promise<string[]> {
  const { board } = rig;
  const notes: string[] = [];
  const type = (line: string, ms = 60) => board.write(`\x10${line}\n`).run(ms).read();
  async function step(name: string, work: (client: BoardClient) => unknown, ms = 110) {
    const refusal = await rig
      .talk(async (client) => void (await work(client)))
      .catch((error) => error.message);
    board.run(ms);
    const { mode, fault } = await rig.status();
    // A servo at rest has 7.5 %, which the two kinds of driver miss on different sides.
    const duties = PINS.map((pin) => Math.round(100 * board.duty(pin) + 0.05));
    notes.push(
      `${name}: ${[refusal?.split(/[.\n]/)[0], `mode ${mode}`, fault?.message, duties].filter(Boolean).join("; ")}`,
    );
  }
  const reboot = (prelude = "") => (
    type("reset()"),
    type(`${prelude};eval(${STORAGE}.read(".bootcde"))`, 400)
  );
  const order = (body: string) => async (client: BoardClient) => {
    await client.start();
    await client.run(`global.order=function(o){global.order=0;${body}}`);
  };
  const { bytes } = rig.tree(TREE).image;
  const altered = (from: string | RegExp, to: string) => {
    const body = bytes.slice(bytes.indexOf(" ") + 1).replace(from, to);
    return `${checksum(body)} ${body}`;
  };

  await rig.flash(TREE);
  await step("restarted", () => reboot(), 500);
  await step("delayed start", () => reboot(`${STORAGE}.erase("espalier.warm")`), 500);
  await step("backwards", () => set(rig, { trimLeft: 5, params: ["speed=-50", "flag=false"] }));
  await step("blips", () => (rig.sonar.mm = 0.2), 100);
  await step("dead sonar", () => (rig.sonar.connected = false), 500);
  await step("sonar back", () => Object.assign(rig.sonar, { connected: true, mm: 500 }), 150);
  await step("no fan", (client) =>
    client.run(`pool[${rig.tree(TREE).compiled.manifest.params.speed[0]}]=0;send(1)`),
  );
  await step("button stops", () => rig.press());
  await step(
    "noise",
    () => {
      for (let i = 0; i < 400; i++) {
        for (const pin of [rig.pins.button, rig.pins.echo]) board.setInput(pin, i % 2 === 1);
        board.run(0.2);
      }
      board.setInput(rig.pins.button, undefined).setInput(rig.pins.echo, false);
      rig.sonar.mm = 500;
    },
    300,
  );
  await step("late press", () => {
    type("for(var t=getTime()+0.3;getTime()<t;);", 20);
    rig.press(50).board.run(300);
  });
  await step("hidden press", () => {
    type("for(var t=getTime()+0.3;getTime()<t;);", 20);
    for (let i = 0; i < 20; i++) rig.press(1);
    board.run(300);
  });
  await step("button starts", () => rig.press());
  await step("restart", (client) =>
    client.run("machine.start(0);machine.swapStep(machine.swapStep())"),
  );
  await step("to RAM", (client) => client.install(altered("[1,", "[1, "), { save: false }));
  await step("rollback", (client) => client.rollback());
  await step("no other slot", (client) => client.rollback());
  await step("second slot", (client) => client.install(altered("[1,", "[1, ")));
  await step("info", async (client) => [
    await client.info(),
    await client.run('return "x".repeat(300)'),
  ]);
  await step(
    "stores",
    (client) => client.install(rig.tree(STORING).image.bytes, { save: false }),
    2000,
  );
  await step("stored", () => set(rig, { params: ["runs=30"] }), 1600);
  await step(
    "cannot store",
    async (client) => {
      const [slot] = rig.tree(STORING).compiled.manifest.params.runs;
      await client.run(
        `pool[${slot}]++;var s=${STORAGE},f=s.getFree;s.getFree=function(){s.getFree=f;throw 0}`,
      );
      await client.rollback();
    },
    400,
  );
  await step("damaged", (client) => client.install(bytes.slice(1)));
  await step("version", (client) => client.install(altered("[1,", "[2,")));
  await step("robot", (client) => client.install(altered("tick", "tock")));
  await step("size", (client) => client.install(altered('"words":', '"words":99')));
  await step("line noise", () => {
    for (const line of [
      "AT",
      'throw {stack:" at line 1"}',
      "$E(1,[2])",
      frame(9, 0, 500, ""),
      frame(9, 0, 500, ""),
    ])
      type(line);
  });
  await step("throws nothing", (client) => client.run("throw 0"));
  await step("nonsense", order("return 1"));
  await step("wrong type", order("o.a(0.5);return 66"));
  await step("interrupted", async (client) => {
    await order("debugger;")(client);
    board.run(80).write("\x03").run(60);
  });
  await step("low memory", (client) => client.run('E.emit("errorFlag",["LOW_MEMORY"])'));
  for (const save of [false, true]) {
    await step(
      "no memory",
      async (client) => {
        await client.install(bytes, { save });
        await client.run('setTimeout(function(){E.emit("errorFlag",["MEMORY"])},50)');
      },
      500,
    );
  }
  await step("output throws", async (client) => {
    await client.start();
    await client.events(110);
    await client.run('global.analogWrite=function(){delete global.analogWrite;throw "jammed"}');
    await client.stop();
  });
  await step("halt throws", async (client) => {
    await client.start();
    await client.run('global.end=global.onStop=function(){throw "no"}');
    await client.events(110);
    await client.stop();
    await client.run("global.end=global.onStop=undefined");
  });
  await step("halt throws in a swap", async (client) => {
    await client.start();
    await client.events(110);
    await client.run('global.end=function(){global.end=undefined;throw "late"}');
    await client.install(bytes);
  });
  await step("setup throws", async (client) => {
    await client.run("global.setup=function(){throw 0}");
    await client.install(bytes);
  });
  await step("nothing to start", (client) => client.start());
  await step("flash forgets", async (client) => {
    await client.run(
      `global.setup=undefined;${STORAGE}.write=function(){};${STORAGE}.getFree=function(){return 0}`,
    );
    await client.install(altered("[1,", "[1,  "));
  });
  await step("flash fails", async (client) => {
    await client.run(`${STORAGE}.write=function(){throw "worn out"}`);
    await client.start();
  });
  await step("extension throws", () =>
    reboot('make=function(){global.onInit=Object;throw "no I2C"}'),
  );
  await step("finishes", async (client) => {
    await set(rig, { params: ["finish=true"] });
    await client.start();
  });
  await step("unclean", () => reboot(`${STORAGE}.write("espalier.run","1")`));
  await step("no tree", async () => {
    reboot(`${STORAGE}.erase("espalier.tree0");${STORAGE}.erase("espalier.tree1")`);
    await set(rig, { clear: true });
  });
  notes.push(/no room for the pools|$/.exec(reboot("E.toFlatString=function(){}"))![0]);
  expect(board.watchdogResets).toBe(0);
  return notes;
}

function withCode(firmware: Firmware, code: string): Firmware {
  return {
    ...firmware,
    code,
    bootCode: firmware.bootCode.replace(`${checksum(firmware.code)}`, `${checksum(code)}`),
  };
}

/** Provokes all that the black box can do. */
async function boxTour(rig: Rig<Rp2040Board>): Promise<void> {
  const { board } = rig;
  const type = (line: string, ms = 120) => board.write(`\x10${line}\n`).run(ms).closePort();
  const run = (body: string) => frame(++id, Op.Run, 0, btoa(body));
  const failWith = (cause: string) => {
    type(frame(++id, Op.Start, 0, btoa("1")), 200);
    type(`${run('machine.fail("oops")')};${cause}`, 200);
  };
  let id = 1;

  await rig.flash("tree main = Sequence { lamp = true\n Cruise (since -> since) }");
  rig.press().board.run(200);
  for (const line of ["$B(-1,1)", "$B($B.facts()[3]-9,3)"]) type(line, 200);
  rig.sonar.connected = false;
  board.run(400);
  type(`$B.controls[${Box.Watched}]=0`);
  await rig.upload("tree main = Sequence { lamp = false\n Cruise (since -> since) }");
  rig.press().board.run(300);
  type(`$B.controls[${Box.Watched}]=0;$B(0,1)`);
  failWith(run(`handle(${Event.Test})`));
  failWith(`${frame(++id, Op.WriteStored, 0, btoa("{}"))};for(var t=getTime()+0.06;getTime()<t;);`);
  failWith(`${STORAGE}.getStats=function(){return{freeBytes:0,trashBytes:0}}`);
  failWith("Date.now=function(){return -1e9}");
  type("reset()");
  type(`eval(${STORAGE}.read(".bootcde"))`, 400);
  expect([(await rig.status()).fault?.message, board.watchdogResets]).toEqual(["unclean reset", 0]);
}

const robotFolder = testRobotFolder();

describeOnRp2040("the minified firmware", () => {
  test("has every path of the black box run, with both kinds of driver", async () => {
    const project = await loadProject({ from: robotFolder });
    const firmware = await buildFirmware(project);
    const pools = { ...project.config.pools, log: 0 };
    const plain = await buildFirmware(withConfig(project, { pools }));
    const { added, rest } = functionsAddedTo(plain.source, firmware.source);
    const { code, paths } = markPaths(added);
    const rigs = [0, 1].map(() => new Rig(RP2040, project, withCode(firmware, code + rest)));
    rigs[1].board.evaluate(FAIL_SELF_CHECK);
    for (const rig of rigs) await boxTour(rig);
    const isRun = (i: number) => rigs.some(({ board }) => board.mcu.readUint8(MARKS_ADDRESS + i));
    expect(paths.length).toBeGreaterThan(100);
    expect(paths.filter((_, i) => !isRun(i))).toEqual([]);
  });

  test("has every path run by the real interpreter", async () => {
    const missed: string[][] = [];
    for (const config of CONFIGS) {
      const root = folderWith({
        "espalier.config.ts": `export default ${JSON.stringify(config)}`,
        "leaves.ts": LEAVES,
        "robot.ts": EXTENSION,
      });
      const project = await loadProject({ config: join(root, "espalier.config.ts") });
      const firmware = await buildFirmware(project);
      const notes = await tour(new Rig(RP2040, project, firmware));
      expect(notes).toMatchSnapshot(config.emitter);

      const { code, paths } = markPaths(firmware.source);
      const marked = [new Rig(RP2040, project, withCode(firmware, code))];
      if (firmware.machineCodeBytes) {
        marked.push(new Rig(RP2040, project, marked[0].firmware));
        marked[1].board.evaluate(FAIL_SELF_CHECK);
      }
      for (const rig of marked) expect(await tour(rig)).toEqual(notes);
      const isRun = (i: number) =>
        marked.some(({ board }) => board.mcu.readUint8(MARKS_ADDRESS + i));
      missed.push(paths.filter((_, i) => !isRun(i)));
    }
    expect(missed).toEqual([[], []]);
  });
});
