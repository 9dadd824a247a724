import { expect, test } from "vitest";
import { RunMode } from "../../src/runtime/protocol.js";
import { TICK_MS, type Rig } from "./rig.js";
import { watchWheels } from "./starting-suite.js";
import { expectStop, faultOf, underWay } from "./stopping-suite.js";

/** Pulses a pin to `level`, for `widthMs` in every `periodMs`, until the function returned is called. */
function pulse({ board }: Rig, pin: string, level: boolean, widthMs: number, periodMs: number) {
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

/** Noise on the wires and at the console, which only real firmware can show. */
export function noiseSuite(newRig: () => Rig): void {
  test("is stopped by its button with 5 kHz of edges on the echo pin", async () => {
    const rig = await underWay(newRig());
    rig.sonar.connected = false;
    const end = pulse(rig, rig.pins.echo, true, 0.2, 0.4);
    rig.board.run(100).setInput(rig.pins.button, false);
    expectStop(rig);
    rig.board.setInput(rig.pins.button, undefined).run(100);
    expect(await rig.status()).toMatchObject({ mode: RunMode.Stopped, held: true });
    end();
    rig.sonar.connected = true;
    expect(rig.drive().wheels).toEqual([70, 70]);
  });

  test.each([0.01, 0.05])("takes dips of %s ms at 10 kHz for no press of its button", (dipMs) => {
    const rig = newRig();
    const seen = watchWheels(rig, () => rig.wheels);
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
    ["stops", (rig: Rig) => rig.drive()],
    ["does not start", (rig: Rig) => rig],
  ])("%s for a press that is over before the board can look", async (_, prepare) => {
    const rig = prepare(newRig());
    await rig.talk((client) =>
      client.run("setTimeout(function(){for(var t=getTime()+0.5;getTime()<t;);},200)"),
    );
    rig.board.run(250);
    bounce(rig, true, 3);
    rig.board.run(100);
    bounce(rig, false, 3);
    rig.board.run(500);
    expectStop(rig, 0);
  });

  test.each([
    ["a 5 µs blip before the echo", 0.2, 0.005, true],
    ["a 1 µs blip before the echo", 0.2, 0.001, true],
    ["a 40 µs dip in the echo", 1, 0.04, false],
    ["a 5 µs blip after the echo", 10, 0.005, true],
  ])("reads the right distance through %s", async (_, afterMs, widthMs, level) => {
    const rig = newRig().drive();
    const { board, pins } = rig;
    const seen = watchWheels(rig, () => rig.wheels);
    board.onEdge(pins.trigger, (high) => {
      if (high) return;
      board.after(afterMs, () => board.setInput(pins.echo, level));
      board.after(afterMs + widthMs, () => board.setInput(pins.echo, !level));
    });
    board.run(600);
    expect([...seen]).toEqual(["70,70"]);
    expect(Math.abs((await rig.status()).readings[0] - 1000)).toBeLessThan(15);
  });

  test.each(["xq%z", "nope()", "[1].map(function(){nope()})", "1 1 ]", "called from system"])(
    "drives on when `%s` is typed",
    async (line) => {
      const rig = newRig().drive();
      rig.type(`${line}\n`).run(300);
      expect([await faultOf(rig), ...rig.wheels]).toEqual([undefined, 70, 70]);
    },
  );

  test("stops for a timer's error, whatever its text says", async () => {
    const rig = newRig().drive();
    await rig.talk((client) => client.run('setTimeout(function(){throw Error("    at REPL")},0)'));
    expectStop(rig, 2 * TICK_MS);
    expect(await faultOf(rig)).toBe("Error:     at REPL");
  });
}
