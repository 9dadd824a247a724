import fc from "fast-check";
import { expect, test } from "vitest";
import { RunMode, State } from "../../../src/runtime/protocol.js";
import { driveAt, type Rig } from "../rig.js";
import { START_AFTER_MS } from "./starting-suite.js";
import { set } from "./uploading-suite.js";

/** What a user can tell of a robot once it has settled. It is written apart from the firmware's table. */
type Seen = "stopped" | "counting" | "driving" | "still" | "faulty";

interface Happening {
  /** All that may come of it. */
  leadsTo(before: Seen): Seen[];
  happen(rig: Rig): unknown;
}

const isRunning = (seen: Seen) => seen === "driving" || seen === "still";
const halt = (before: Seen): Seen[] => [before === "faulty" ? before : "stopped"];
const run = (source: string) => (rig: Rig) => rig.talk((client) => client.run(source));

const HAPPENINGS: Record<string, Happening> = {
  nothing: { leadsTo: (before) => [before], happen() {} },
  start: { leadsTo: () => ["driving"], happen: (rig) => rig.talk((client) => client.start()) },
  "start still": {
    leadsTo: () => ["still"],
    happen: (rig) => rig.talk((client) => client.start({ motors: false })),
  },
  stop: { leadsTo: halt, happen: (rig) => rig.talk((client) => client.stop()) },
  upload: {
    leadsTo: (before) => [isRunning(before) ? before : "stopped"],
    happen: (rig) => rig.upload(driveAt(10 + Math.floor(rig.board.ms % 80))),
  },
  set: {
    leadsTo: (before) => (isRunning(before) ? [before] : halt(before)),
    happen: (rig) => set(rig, { name: `${rig.board.ms}` }),
  },
  "timer throws": { leadsTo: () => ["faulty"], happen: run("setTimeout(function(){throw 1},0)") },
  typing: {
    leadsTo: (before) => [before],
    happen: (rig) => rig.type("xq%z\n").run(30) && rig.hangUp(),
  },
};

const pressLeadsTo = (before: Seen): Seen[] =>
  // A press that a write to flash hides does not start it.
  before === "stopped" || before === "faulty" ? ["driving", before] : ["stopped"];
const timeLeadsTo = (before: Seen): Seen[] => [before === "counting" ? "driving" : before];

type Effect = Happening["leadsTo"];

/** Every state passed through, and every last one, when the effects come in any order. */
function explore(from: Seen, effects: Effect[]): { passed: Seen[]; ends: Seen[] } {
  if (effects.length === 0) return { passed: [], ends: [from] };
  const ways = effects.flatMap((effect) =>
    effect(from).map((next) => {
      const rest = explore(
        next,
        effects.filter((other) => other !== effect),
      );
      return { passed: [next, ...rest.passed], ends: rest.ends };
    }),
  );
  return { passed: ways.flatMap((way) => way.passed), ends: ways.flatMap((way) => way.ends) };
}

async function observe(rig: Rig): Promise<Seen> {
  const { fault, state, mode } = await rig.status();
  if (fault) return "faulty";
  if (state === State.Countdown) return "counting";
  return mode === RunMode.Stopped ? "stopped" : mode === RunMode.Driving ? "driving" : "still";
}

const step = fc.record({
  what: fc.constantFrom(...Object.keys(HAPPENINGS)),
  /** The wait before it. The first step's is counted back from the countdown's end. */
  waitMs: fc.oneof(fc.nat(60), fc.nat(1200)),
  /** When the button is pressed, from its beginning. */
  pressAtMs: fc.option(fc.oneof(fc.nat(60), fc.nat(600)), { freq: 2 }),
});

const PRESS_MS = 100;
const SETTLE_MS = 150;

/** For a robot whose config has `startAfterMs: START_AFTER_MS`. */
export function eventModelSuite(newRig: () => Rig, numRuns: number): void {
  test(`follows its rules through ${numRuns} random runs of events that overlap`, async () => {
    const timed = newRig();
    timed.board.runUntil(() => !timed.motorsLow, START_AFTER_MS);
    const timeUpMs = timed.board.ms;

    async function play(steps: (typeof step extends fc.Arbitrary<infer Step> ? Step : never)[]) {
      const rig = newRig();
      const { board, pins } = rig;
      let hasTurned = false;
      (function sample() {
        hasTurned ||= !rig.motorsLow;
        board.after(2, sample);
      })();
      let seen: Seen = "counting";
      for (const [i, { what, waitMs, pressAtMs }] of steps.entries()) {
        hasTurned = false;
        board.run(i === 0 ? timeUpMs - waitMs - board.ms : waitMs);
        const settledAt = board.ms + (pressAtMs ?? 0) + PRESS_MS;
        const effects = [HAPPENINGS[what].leadsTo];
        if (pressAtMs !== null) {
          board.after(pressAtMs, () => board.setInput(pins.button, false));
          board.after(pressAtMs + PRESS_MS, () => board.setInput(pins.button, undefined));
          effects.push(pressLeadsTo);
        }
        await HAPPENINGS[what].happen(rig);
        board.run(Math.max(settledAt, timeUpMs, board.ms) - board.ms + SETTLE_MS);

        const { passed, ends } = explore(seen, i === 0 ? [...effects, timeLeadsTo] : effects);
        if (![seen, ...passed].includes("driving")) expect(hasTurned, "turned unasked").toBe(false);
        const isTurning = !rig.motorsLow;
        seen = await observe(rig);
        expect(ends, `step ${i}`).toContain(seen);
        expect(isTurning, `step ${i}`).toBe(seen === "driving");
      }
      // A stop is never lost, and leaves nothing that would start it again or tell of a reset.
      await rig.talk((client) => client.stop());
      expect(board.run(SETTLE_MS) && rig.motorsLow).toBe(true);
      expect(await observe(rig.powerCycle())).toBe("counting");
    }

    const runs = fc.array(step, { minLength: 3, maxLength: 8 });
    await fc.assert(fc.asyncProperty(runs, play), { seed: 11, numRuns, endOnFailure: true });
  });
}
