import { expect, test } from "vitest";
import { Slot } from "../../../src/runtime/abi.js";
import { RunMode } from "../../../src/runtime/protocol.js";
import { seededRandom, TICK_MS, type Rig } from "../rig.js";
import { expectStop, faultOf, underWay, watchWheels } from "./stopping-suite.js";

/** Pulses a pin to `level`, for `widthMs` in every `periodMs`, until the function returned is called. */
export function pulse(
  { board }: Rig,
  pin: string,
  level: boolean,
  widthMs: number,
  periodMs: number,
) {
  let isOn = true;
  (function next() {
    if (!isOn) return;
    board.setInput(pin, level);
    board.after(widthMs, () => isOn && board.setInput(pin, !level));
    board.after(periodMs, next);
  })();
  return () => {
    isOn = false;
    board.setInput(pin, !level);
  };
}

/** Closes or opens the button with `bounces` chatters, 0.2 ms each. */
function bounce(rig: Rig, isDown: boolean, bounces: number): void {
  for (let i = 0; i <= 2 * bounces; i++) {
    rig.board.setInput(rig.pins.button, i % 2 ? isDown : !isDown).run(0.1);
  }
}

/** Noise on the wires, which only real firmware can show. */
export function noiseSuite(newRig: () => Rig): void {
  test("is stopped by its button with 5 kHz of edges on the echo pin", async () => {
    const rig = await underWay(newRig());
    rig.sonar.connected = false;
    const end = pulse(rig, rig.pins.echo, true, 0.2, 0.4);
    rig.board.run(100).setInput(rig.pins.button, false);
    expectStop(rig, 2 * rig.kind.stopMs);
    rig.board.setInput(rig.pins.button, undefined).run(100);
    expect(await rig.status()).toMatchObject({ mode: RunMode.Stopped, held: true });
    end();
    rig.sonar.connected = true;
    expect(rig.drive().wheels).toEqual([70, 70]);
  });

  test.each([0.01, 0.05])("takes dips of %s ms at 10 kHz for no press of its button", (dipMs) => {
    const rig = newRig();
    const seen = watchWheels(rig);
    let end = pulse(rig, rig.pins.button, false, dipMs, 0.1);
    rig.board.run(1000);
    expect([...seen]).toEqual(["0,0"]);

    // A real press shorts the noise out.
    for (const wheels of ["70,70", "0,0"]) {
      end();
      rig.board.setInput(rig.pins.button, false).run(100);
      seen.clear();
      end = pulse(rig, rig.pins.button, false, dipMs, 0.1);
      rig.board.run(500);
      expect([...seen]).toEqual([wheels]);
    }
  });

  test.each([0.5, 10])("is not started by dips of %s ms that come now and then", (dipMs) => {
    const rig = newRig();
    const random = seededRandom(3);
    for (let i = 0; i < 100; i++) {
      rig.board.setInput(rig.pins.button, false).run(dipMs);
      rig.board.setInput(rig.pins.button, undefined).run(10 + 15 * random());
      expect(rig.motorsLow, `dip ${i}`).toBe(true);
    }
  });

  test("is stopped, and not started again, by a press whose contact opens for a moment", () => {
    const rig = newRig();
    for (let openAtMs = 14; openAtMs < 26; openAtMs += 1.1) {
      const { board, pins } = rig.drive();
      board.setInput(pins.button, false).run(openAtMs).setInput(pins.button, undefined).run(0.1);
      board.press(pins.button);
      expect(rig.wheels, `${openAtMs} ms`).toEqual([0, 0]);
    }
  });

  test("is stopped by a press of 40 ms, at any phase of the tick", () => {
    const rig = newRig();
    for (let phase = 0; phase < TICK_MS; phase += 3) {
      rig.drive().board.run(phase);
      expect(rig.press(40).board.run(50) && rig.wheels, `phase ${phase}`).toEqual([0, 0]);
    }
  });

  test.each([3, 40])("takes a press with %i bounces each way as one", (bounces) => {
    const rig = newRig();
    for (const speed of [70, 0, 70, 0]) {
      bounce(rig, true, bounces);
      rig.board.run(120);
      bounce(rig, false, bounces);
      expect(rig.board.run(120) && rig.wheels).toEqual([speed, speed]);
    }
  });

  test.each([
    ["stops", 3, (rig: Rig) => rig.drive()],
    ["stops", 40, (rig: Rig) => rig.drive()],
    ["does not start", 3, (rig: Rig) => rig],
  ])(
    "%s for a press of %i bounces that is over before it can look",
    async (_, bounces, prepare) => {
      const rig = prepare(newRig());
      await rig.talk((client) =>
        client.run("setTimeout(function(){for(var t=getTime()+0.5;getTime()<t;);},200)"),
      );
      rig.board.run(250);
      bounce(rig, true, bounces);
      rig.board.run(100);
      bounce(rig, false, bounces);
      rig.board.run(500);
      expectStop(rig, 0);
    },
  );

  test("is not started by a press that was meant to stop it before a fault did", async () => {
    const rig = newRig().drive();
    const stall = "for(var t=getTime()+0.5;getTime()<t;);throw Error('slow')";
    await rig.talk((client) => client.run(`setTimeout(function(){${stall}},200)`));
    rig.board.run(300).press(rig.pins.button, 700);
    expect([rig.motorsLow, await faultOf(rig)]).toEqual([true, "Error: slow"]);
  });

  test("takes mains hum on a loose echo wire for a dead sonar", () => {
    const rig = newRig().drive();
    rig.sonar.connected = false;
    pulse(rig, rig.pins.echo, true, 10, 20);
    rig.board.run(500);
    for (let i = 0; i < 10; i++) expect(rig.board.run(100) && rig.wheels).toEqual([0, 0]);
  });

  test.each([
    ["a 5 µs blip before the echo", 0.2, 0.005],
    ["a 1 µs blip before the echo", 0.2, 0.001],
    ["a 5 µs blip after the echo", 10, 0.005],
  ])("reads the right distance through %s, also after a burst", async (_, afterMs, widthMs) => {
    const rig = newRig().drive();
    const { board, pins } = rig;
    const seen = watchWheels(rig);
    board.onEdge(pins.trigger, (high) => {
      if (high) return;
      board.after(afterMs, () => board.setInput(pins.echo, true));
      board.after(afterMs + widthMs, () => board.setInput(pins.echo, false));
    });
    board.run(600);
    expect([...seen]).toEqual(["70,70"]);
    const end = pulse(rig, pins.echo, true, 0.2, 0.4);
    board.run(5);
    end();
    expect(board.run(600) && rig.wheels).toEqual([70, 70]);
    expect(Math.abs((await rig.status()).words[Slot.FirstReading] - 1000)).toBeLessThan(15);
  });
}
