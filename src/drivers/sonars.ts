import { Limit } from "../runtime/abi.js";
import type { DigitalWrite, Pin, PinMode, SetTimer, SetWatch } from "../runtime/espruino.js";
import { createSonarFilter } from "./sonar-filter.js";

declare const setInterval: SetTimer;
declare const setWatch: SetWatch;
declare const pinMode: PinMode;
declare const digitalWrite: DigitalWrite;

const enum Sound {
  /** Half of 343 m/s, since it goes there and back. */
  MmPerSecondOfEcho = 171500,
}

/** Listens to one HC-SR04, and returns the function that pings it. */
export function sonar(
  readings: Int32Array,
  place: number,
  trigger: Pin,
  echo: Pin,
  echoMode: string,
  maxMm: number,
): () => void {
  let asked = false;
  const filter = createSonarFilter(maxMm);
  readings[place] = maxMm;
  readings[place + 1] = Limit.Age;
  pinMode(echo, echoMode);
  setWatch(
    // Espruino notes the rise in `lastTime` without calling us, which halves the cost.
    function (fall) {
      if (asked && fall.lastTime && fall.time > fall.lastTime) {
        readings[place] = filter((fall.time - fall.lastTime) * Sound.MmPerSecondOfEcho + 0.5);
        readings[place + 1] = 0;
        asked = false;
      }
    },
    echo,
    { repeat: true, edge: "falling", debounce: 0 },
  );
  return function () {
    // Two statements outlast the 10 µs that it wants. `digitalPulse` needs a queue that can fill.
    digitalWrite(trigger, 1);
    asked = true;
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
