import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadProject } from "../../src/node/project.js";
import { motorPins } from "../../src/robot/wiring/pin-uses.js";
import {
  describeOnEach,
  MICROBIT,
  MICROBIT_2V25,
  PICO,
  PICO_2V25,
} from "../support/board-kinds.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import { driveAt, TICK_MS } from "../support/rig.js";
import { serveBoard } from "../support/serve.js";

const MINUTE_MS = 60_000;
const OVERSLEEP_MS = 200;

describeOnEach([PICO, PICO_2V25, MICROBIT, MICROBIT_2V25], "a project from `init`", (kind) => {
  test("is flashed, drives with no cable, backs from a wall, takes an upload and stops", async () => {
    const cwd = folderWith();
    expect((await espalier(["init", "--board", kind.id], { cwd })).code).toBe(0);
    const project = await loadProject({ from: cwd });
    const { sonars, button } = project.config;

    const board = kind.make().run(kind.bootMs);
    const sonar = board.attachSonar(sonars.front.trigger, sonars.front.echo, 2000);
    const served = await serveBoard(board);
    onTestFinished(() => served.close());
    async function run(...args: string[]) {
      if (!board.plugged) board.plugIn();
      const { code, stdout, stderr } = await espalier([...args, "--port", served.url], { cwd });
      await served.idle();
      board.unplug();
      expect(code, stderr).toBe(0);
      return stdout;
    }
    const duties = () => motorPins(project).map((pin) => Math.round(100 * board.duty(pin)));
    // The Pico's own button goes to 3.3 V, and the micro:bit's to ground.
    const press = () => board.press(button!.pin, 100, kind.id === "pico");

    expect(await run("flash")).toMatch(/Flashed and verified[^]*The robot is stopped/);
    board.powerCycle({ usb: false }).run(kind.bootMs);
    expect(duties()).toEqual([0, 0, 0, 0]);
    expect(board.pull(sonars.front.echo), "an undivided echo").toBe("none");
    press();
    expect(duties()).toEqual([70, 0, 70, 0]);

    // The echo's edges come at every phase of the tick, as it is an early wake-up that loses ticks.
    for (let ms = 0; ms < MINUTE_MS; ms += 500) {
      sonar.mm = 900 + ((ms * 7) % 2900);
      board.run(500);
    }
    sonar.mm = 150;
    board.runUntil(() => duties().join() === "0,50,0,50", 60 + 2 * TICK_MS);
    const [ticks, seconds, late] = /Ticks +(\d+) in ([\d.]+) s, (\d+) late/
      .exec(await run("status"))!
      .slice(1)
      .map(Number);
    expect(seconds).toBeGreaterThan(MINUTE_MS / 1000);
    // Espruino 2v25 rarely sleeps through a wake-up there, and Espalier has no cure for that.
    expect(late).toBeLessThanOrEqual(kind === PICO_2V25 ? 1 : 0);
    // The time is rounded to a tenth of a second.
    const slack = 4 + (late * OVERSLEEP_MS) / TICK_MS;
    expect(Math.abs(ticks - (1000 * seconds) / TICK_MS)).toBeLessThan(slack);

    writeFileSync(join(cwd, "trees/main.btc"), driveAt(30, -40));
    expect(await run("upload")).toMatch(/Uploaded and saved[^]*The robot is running/);
    expect(duties()).toEqual([30, 0, 0, 40]);
    press();
    expect(duties()).toEqual([0, 0, 0, 0]);
    board.powerCycle({ usb: false }).run(kind.bootMs);
    press();
    expect(duties()).toEqual([30, 0, 0, 40]);
    expect(await run("stop")).toBe("The robot is stopped.\n");
    expect([board.watchdogResets, ...duties()]).toEqual([0, 0, 0, 0, 0]);
  });
});
