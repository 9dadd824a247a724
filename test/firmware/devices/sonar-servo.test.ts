import { describe, expect, test } from "vitest";
import { examine } from "../../../src/link/doctor.js";
import { Drivers } from "../../../src/runtime/abi.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import type { EmulatedBoard } from "../../support/boards/index.js";
import { configuredRig } from "../../support/configured-rig.js";

const PINS = {
  rp2040: { servo: "D16", other: ["D12", "D13"] },
  pico: { servo: "B8", other: ["A10", "B15"] },
  microbit2: { servo: "D19", other: ["D3", "D7"] },
};
const MS_PER_DEGREE = 3;
const TRIM = 4;

/** The wheels show each reading in turn, in tens of mm. The last look changes its mind on the way. */
const TREE = `tree main = Sequence {
  Look (degrees <- 90)
  Look (degrees <- -90)
  Look (degrees <- -80)
  front.aim = 90
  Wait (ms <- 300)
  Look (degrees <- -80)
  WaitUntil { false }
}
tree Look(in degrees: int) = Sequence {
  front.aim = degrees
  WaitUntil { front.ready }
  var seen = (front + 5) / 10
  Drive (left <- seen, right <- seen, ms <- 100)
}`;

/** Each direction has a distance of its own, and those on the way are nearer than either end. */
const distanceAt = (degrees: number) => 200 + 5 * Math.abs(degrees) - (degrees < 0 ? 50 : 0);

/** An upside-down servo, no faster than the config says, whose horn is `TRIM` degrees out. */
function attachServo(board: EmulatedBoard, pin: string, onTurn: (degrees: number) => void) {
  const servo = { degrees: 0, aim: 0 };
  let rose = board.ms;
  board.onEdge(pin, (high) => {
    if (high) rose = board.ms;
    else servo.aim = Math.round(150 - 100 * (board.ms - rose)) - TRIM;
  });
  (function turn() {
    onTurn((servo.degrees += Math.sign(servo.aim - servo.degrees)));
    board.after(MS_PER_DEGREE, turn);
  })();
  return servo;
}

describeOnEach([RP2040, onBattery(PICO), onBattery(MICROBIT)], "a sonar on a servo", (kind) => {
  const { servo: pin, other } = PINS[kind.id];

  describe.each([
    ["machine code", "thumb", Drivers.MachineCode],
    ["JavaScript", "js", undefined],
  ] as const)("in %s", (_, emitter, drivers) => {
    test("is ready only with a reading from where it was aimed, and takes its turn", async () => {
      const { trigger, echo } = kind.pins;
      const rig = await configuredRig(kind, {
        emitter,
        sonars: {
          rear: { trigger: other[0], echo: other[1], echoVolts: 3.3 },
          front: { trigger, echo, echoVolts: 3.3, servo: { pin, invert: true, trim: TRIM } },
        },
      });
      const { board, sonar } = rig;
      const rear = board.attachSonar(other[0], other[1]);
      await rig.flash(TREE);
      expect(await rig.status()).toMatchObject({ drivers });
      expect(rig.firmware.inJavaScript.length > 0).toBe(emitter === "js");
      const servo = attachServo(board, pin, (degrees) => (sonar.mm = distanceAt(degrees)));
      expect(board.run(100).frequency(pin)).toBeCloseTo(50, 0);
      expect(servo.aim).toBe(0);

      rig.press(50);
      const waits = [90, -90, -80, -80].map((degrees) => {
        const ms = board.runUntil(() => !rig.motorsLow, 3000, 5);
        board.run(20);
        expect(servo.degrees).toBe(degrees);
        expect(Math.abs(rig.wheels[0] - distanceAt(degrees) / 10)).toBeLessThanOrEqual(1);
        board.runUntil(() => rig.motorsLow, 200, 5);
        return ms;
      });
      expect(waits[1]).toBeLessThan(900);
      expect(waits[2]).toBeLessThan(400);
      expect(Math.abs(Math.abs(sonar.pings.at(-1)! - rear.pings.at(-1)!) - 60)).toBeLessThan(8);

      rig.press().board.run(kind.stopMs + 20);
      expect(servo.aim).toBe(0);
    });
  });
});

describeOnEach([RP2040], "`doctor`", (kind) => {
  test("turns a sonar's servo left and back, and says what to do if it went right", async () => {
    const { trigger, echo } = kind.pins;
    const { servo: pin } = PINS[kind.id];
    const rig = await configuredRig(kind, { sonars: { front: { trigger, echo, servo: { pin } } } });
    const { board } = await rig.flash(TREE);
    const pulses = new Set<string>();
    board.onEdge(pin, () => pulses.add((20 * board.duty(pin)).toFixed(1)));
    const talk = { say() {}, ask: async () => "n" };
    const { problems } = await rig.talk((client) => examine(client, rig.project, talk));
    expect(problems).toEqual([expect.stringContaining("change its `servo.invert`")]);
    expect([...pulses]).toEqual(["1.5", "2.1"]);
    expect(20 * board.duty(pin)).toBeCloseTo(1.5);
  });
});
