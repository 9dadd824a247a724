import { expect, test } from "vitest";
import { loadProject } from "../../../src/node/project.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import { blankRig, testRobotFolder } from "../../support/rig.js";

const UNIT_MS = 0.5625;
const FRAME_MS = 108;

/** The NEC code, in units: a flash, a gap, a flash and so on. */
const HELD = [16, 4, 1];
function frameOf(key: number, check = 255 - key): number[] {
  const bits = [0, 255, key, check].flatMap((byte) =>
    Array.from({ length: 8 }, (_, place) => (byte >> place) & 1),
  );
  return [16, 8, ...bits.flatMap((bit) => [1, bit ? 3 : 1]), 1];
}

describeOnEach([RP2040, onBattery(PICO), MICROBIT], "the guide's remote control", (kind) => {
  const folder = testRobotFolder(kind, "remote-control");

  test("drives while a key is held, and at no other time", async () => {
    const rig = await blankRig(kind, await loadProject({ from: folder }));
    const { board, pins } = rig;
    rig.sonar.connected = false;
    await rig.flash();
    function send(...frames: number[][]): number[] {
      for (const units of frames) {
        units.forEach((length, i) => board.setInput(pins.echo, i % 2 === 1).run(length * UNIT_MS));
        const sentMs = UNIT_MS * units.reduce((sum, length) => sum + length);
        board.setInput(pins.echo, true).run(FRAME_MS - sentMs);
      }
      return rig.wheels;
    }

    board.setInput(pins.echo, true);
    rig.press().board.run(200);
    expect(rig.wheels).toEqual([0, 0]);
    expect(send(frameOf(24), HELD)).toEqual([60, 60]);
    for (let i = 0; i < 4; i++) expect(send(HELD)).toEqual([60, 60]);
    expect(send(frameOf(8), HELD)).toEqual([-40, 40]);

    // The last flash was 96 ms ago.
    expect(board.runUntil(() => rig.motorsLow, 400)).toBeLessThan(200);
    expect(send(HELD, HELD), "a key whose number was missed").toEqual([0, 0]);
    expect(send(frameOf(24, 0), HELD), "a damaged number").toEqual([0, 0]);
    expect(send(frameOf(90), HELD)).toEqual([40, -40]);
    expect(await rig.status()).toMatchObject({ fault: undefined, lapses: 0 });
  });
});
