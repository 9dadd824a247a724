import { describe, expect, test } from "vitest";
import { examine } from "../../../src/link/doctor.js";
import { Drivers } from "../../../src/runtime/abi.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import { configuredRig } from "../../support/configured-rig.js";

const PINS = {
  rp2040: { analog: ["D26", "D27", "D28"], digital: ["D8", "D9"], button: "D6", sweep: "D7" },
  pico: { analog: ["A0", "A1", "A2"], digital: ["B3", "B5"], button: "A5", sweep: "A4" },
  microbit2: { analog: ["D0", "D1", "D2"], digital: ["D3", "D4"], button: "D7", sweep: "D19" },
};

/** A switch starts and ends a sweep. */
const TREE = "tree main = Forever { line.calibrating = sweep }";

describeOnEach([RP2040, onBattery(PICO), MICROBIT], "line sensors", (usual) => {
  const { analog, digital, button, sweep: sweepPin } = PINS[usual.id];
  const kind = { ...usual, pins: { ...usual.pins, button } };

  describe.each([
    ["machine code", "thumb", Drivers.MachineCode],
    ["JavaScript", "js", undefined],
  ] as const)("in %s", (_, emitter, drivers) => {
    test("find the line, keep its side, and learn a floor", async () => {
      const rig = await configuredRig(kind, {
        emitter,
        tickMs: 50,
        inputs: { sweep: { type: "digital", pin: sweepPin, pull: "down" } },
        devices: {
          line: { type: "analog-line", pins: analog },
          pair: { type: "digital-line", pins: digital, invert: true, pull: "up" },
        },
      });
      const { board, project } = rig;
      rig.sonar.connected = false;
      const show = (levels: number[]) => {
        levels.forEach((level, i) => board.setAnalog(analog[i], level / 1000));
        board.run(110);
      };
      const read = async (name: string, ...channels: string[]) => {
        const { words } = await rig.status();
        const { sensors } = project.shape;
        return channels.map((end) => words[sensors.find((s) => s.name === name + end)!.slot]);
      };
      /** A converter's last bit may move a reading by one, and so the position by a few. */
      const expectLine = async (levels: number[], position: number, count: number) => {
        show(levels);
        const [found, ...rest] = await read("line", "", ".count", ".lost");
        const near = Math.abs(found - position) <= 5 ? position : found;
        expect([near, ...rest], `${levels}`).toEqual([position, count, Number(count === 0)]);
      };
      const sweep = (...steps: number[][]) => {
        show(steps[0]);
        board.setInput(sweepPin, true).run(110);
        steps.forEach(show);
        board.setInput(sweepPin, false).run(160);
      };

      board.setInput(sweepPin, false);
      show([100, 100, 100]);
      await rig.flash(TREE);
      expect(await rig.press().status()).toMatchObject({ drivers });
      await expectLine([100, 100, 100], 0, 0);
      await expectLine([280, 900, 100], 0, 1);
      await expectLine([600, 900, 100], 333, 2);
      await expectLine([100, 100, 450], 1000, 0);
      await expectLine([100, 400, 800], -833, 1);
      await expectLine([100, 100, 100], -1000, 0);

      for (const [left, right, wanted] of [
        [true, true, [0, 1, 0]],
        [false, true, [1000, 0, 1]],
        [false, false, [0, 0, 2]],
        [true, true, [1000, 1, 0]],
        [true, false, [-1000, 0, 1]],
      ] as const) {
        board.setInput(digital[0], left).setInput(digital[1], right).run(110);
        expect(await read("pair", "", ".lost", ".count")).toEqual(wanted);
      }

      // On a dull floor every sensor takes the floor for the line.
      const floor = [600, 640, 560];
      sweep(floor, [900, 940, 580]);
      expect(await read("line", ".calibrated")).toEqual([0]);
      await expectLine(floor, 43, 3);
      sweep(floor, [900, 640, 560], [600, 940, 960]);
      expect(await read("line", ".calibrated")).toEqual([1]);
      await expectLine([600, 940, 800], -357, 2);
      await expectLine(floor, -1000, 0);

      if (emitter === "js") return;
      const said: string[] = [];
      const moves = [() => show(floor), () => show([900, 940, 960]), () => {}, () => {}];
      const talk = {
        say: (text: string) => void said.push(text),
        ask: async () => (moves.length > 0 ? (moves.shift()!(), "") : undefined),
      };
      const { problems } = await rig.talk((client) => examine(client, project, talk));
      const figures = said.find((text) => text.includes("white:"))!.match(/\d+/g)!;
      expect(figures.map((each) => Math.round(+each / 10))).toEqual([60, 64, 56, 90, 94, 96]);
      expect(problems).toEqual([expect.stringContaining(`floor on ${digital.join(" and ")}.`)]);
    });
  });
});
