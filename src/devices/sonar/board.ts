import type { DigitalWrite, Pin, PinMode, SetTimer } from "../../runtime/espruino.js";
import { fusedWatch } from "../../runtime/pins/fused-watch.js";

declare const setInterval: SetTimer;
declare const pinMode: PinMode;
declare const digitalWrite: DigitalWrite;

export const enum Sound {
  /** Half of 343 m/s, since it goes there and back. */
  MmPerSecondOfEcho = 171500,
}

export const enum Noise {
  /** An HC-SR04's nearest is 20 mm, and the nRF52's clock steps by 5 mm. Less is a blip. */
  LeastMm = 10,
  /** So many in a turn, blips included, blow the fuse. */
  Falls = 5,
}

/**
 * Turns a sonar's raw distances into readings from 1 to `maxMm`. A nearer one counts at once, and a
 * farther one only when the next agrees, since a missed echo must not look like a clear path.
 */
export function createSonarFilter(maxMm: number): (mm: number) => number {
  let previous = maxMm;
  return function (mm) {
    const reading = Math.min(mm, previous, maxMm) | 0 || 1;
    previous = mm;
    return reading;
  };
}

/** Listens to one HC-SR04, and returns the function that pings it. */
export function sonar(
  readings: Int32Array,
  place: number,
  trigger: Pin,
  echo: Pin,
  echoMode: string,
  maxMm: number,
  interrupts: number,
): () => void {
  let isTrusted = false;
  let pulses = 0;
  let lastFall = 0;
  const filter = createSonarFilter(maxMm);
  pinMode(echo, echoMode);
  // Espruino notes the rise in `lastTime` without calling us, which halves the cost.
  const renew = fusedWatch(echo, "falling", Noise.Falls, interrupts, function (fall) {
    // A blip too short for the interrupt is a fall with no rise.
    if (fall.lastTime && fall.lastTime > lastFall) {
      const mm = (fall.time - fall.lastTime) * Sound.MmPerSecondOfEcho + 0.5;
      if (mm >= Noise.LeastMm && !pulses++ && isTrusted) {
        readings[place] = filter(mm);
        readings[place + 1] = 0;
      }
    }
    lastFall = fall.time;
  });
  return function () {
    // Two statements outlast the 10 µs that it wants. `digitalPulse` needs a queue that can fill.
    digitalWrite(trigger, 1);
    // A second pulse in a turn was no echo, but perhaps hum on a loose wire.
    isTrusted = renew() && pulses < 2;
    pulses = 0;
    digitalWrite(trigger, 0);
  };
}

/** Pings the sonars in turn, so that none hears another. */
export function pingInTurn(pings: (() => void)[], gapMs: number): void {
  let turn = 0;
  let lastPing = -gapMs;
  setInterval(function () {
    // After a stall Espruino replays the missed calls back to back.
    if (Math.abs(Date.now() - lastPing) > gapMs / 2) {
      lastPing = Date.now();
      pings[turn]();
      turn = (turn + 1) % pings.length;
    }
  }, gapMs);
}
