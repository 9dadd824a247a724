import type { CompiledTree } from "../../src/compiler/compile.js";
import { createInstance } from "../../src/desk/mock/instance.js";
import { dice } from "../../test/support/random-tree.js";
import { ensure } from "../measure.js";

/* State machines that decide as two trees do. `r.t` is the time; `r.d`, `r.p` and `r.s` are sonars. */

const ROBOT = "global.r = { t: 0, d: 3000, p: 3000, s: 3000, l: 0, m: 0 };";

/** States: 0 idle, 1 cruising, 2 turning, 3 and 4 backing out after a turn, 5 and 6 after a cruise. */
export const AVOIDER_BY_HAND = `${ROBOT}
  var near = 500, aside = 300, state = 0, since = 0, clockwise = false, ahead = 0, around = 0;
  function enter(next) { state = next; since = r.t; }
  function turn() {
    if (r.d > near + 50 && r.p > aside + 20 && r.s > aside + 20) r.l = r.m = state = 0;
    else if (r.t - since >= 3000) enter(3);
    else r.m = -(r.l = clockwise ? 35 : -35);
  }
  function backOut() {
    if (state & 1 && r.t - since >= 400) enter(state + 1);
    r.l = state & 1 ? -50 : 50;
    r.m = -50;
    if (!(state & 1) && r.t - since >= 600) state = 0;
  }
  function endCruise() {
    if (r.d < 2000 && Math.abs(r.d - ahead) < 15 && Math.abs(r.p + r.s - around) < 50) enter(5);
    else state = 0;
  }
  function setOff() { ahead = r.d; around = r.p + r.s; enter(1); }
  function veer() { clockwise = r.p < r.s; enter(2); }
  global.step = function () {
    if ((state < 2 || state > 4) && (r.d < near || r.p < aside || r.s < aside)) veer();
    if (state < 2) {
      if (!state) setOff();
      r.l = r.m = 60;
      if (r.t - since >= 2000) endCruise();
    } else if (state == 2) turn();
    if (state > 2) backOut();
  };`;

/** Even phases drive and odd ones wait; phase 4 is the tick between two rounds. */
export const MIXED_BY_HAND = `${ROBOT}
  var mean = 0, odds = 0, phase = 4, since = 0, times = [700, 100, 300, 100], speeds = [60, 0, -30, 0, 0];
  global.step = function () {
    mean = (3 * mean + r.d + (r.t % 64)) >> 2;
    if ((mean + r.t) & 1) odds++;
    if (phase == 4 || r.t - since >= times[phase]) { phase = (phase + 1) % 5; since = r.t; }
    r.l = r.m = speeds[phase];
  };`;

export function ensureSameDecisions(source: string, compiled: CompiledTree): void {
  const r = { t: 0, d: 0, p: 0, s: 0, l: 0, m: 0 };
  const step = new Function("r", "global", `${source}return global.step`)(r, {}) as () => void;
  const instance = createInstance(compiled);
  const keys = ["d", "p", "s"] as const;
  const roll = dice(1);
  for (let tick = 0; tick < 50_000; tick++) {
    if (tick === 0 || roll(120) === 0) {
      compiled.shape.sensors.forEach(({ name }, i) =>
        instance.set(name, (r[keys[i]] = roll(2200))),
      );
    }
    instance.tick();
    r.t += compiled.shape.tickMs;
    step();
    const { left, right } = instance.motors;
    ensure(
      left === r.l && right === r.m,
      `the code by hand to drive as the tree does on tick ${tick}`,
    );
  }
}
