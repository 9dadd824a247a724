import { portSlots } from "../../src/compiler/leaf-glue.js";
import { layoutOf } from "../../src/compiler/shape.js";
import { interpret } from "../../src/ir/interpret.js";
import { Answer, Call, Limit, Mode, Phase, Slot, Wrote } from "../../src/runtime/abi.js";

/* A search of every state that a small tree can reach, by the reference interpreter. It shares no code with the prover. */

/** The clock and the count of ticks are put back to these after each tick, and with them every word that is near. */
const CLOCKS = [
  { slot: Slot.Now, origin: 1_000_000_000, memory: 80 },
  { slot: Slot.Ticks, origin: 1_500_000_000, memory: 3 },
];
const SEEDS = Array.from({ length: 16 }, (_, place) => 1 + place * 7919);
const SCRATCH = [
  Slot.Clock,
  Slot.Late,
  Slot.Result,
  Slot.Node,
  Slot.A,
  Slot.B,
  Slot.Asked,
  Slot.Seed,
  Slot.WantLeft,
  Slot.WantRight,
];

class Thrown extends Error {}

/** Calls `attempt` once for every way to answer the choices that it asks for. */
function everyWay(attempt) {
  for (let path = [], isMore = true; isMore;) {
    let depth = 0;
    attempt((options) => {
      path[depth] ??= { taken: 0, count: options.length };
      return options[path[depth++].taken];
    });
    while (path.length > 0 && ++path.at(-1).taken === path.at(-1).count) path.pop();
    isMore = path.length > 0;
  }
}

const wordsIn = ({ min, max }) => Array.from({ length: max - min + 1 }, (_, place) => min + place);

/** The names of the rules that some run breaks, or nothing if there are over `most` states. */
export function searchAllStates(compiled, gaps, most) {
  const { shape, map, manifest, program } = compiled;
  const { firstArgument, firstFree } = layoutOf(shape);
  const isRandom = map.nodes.some(({ name }) => name.startsWith("Random"));
  const keeps = map.variables.some(({ role, range }) => role === "param" && !range);
  const forgotten = [
    ...SCRATCH,
    ...wordsIn({ min: firstArgument, max: firstFree - 1 }),
    ...map.logs.flatMap(({ count, values }) => [count, ...values.map(({ slot }) => slot)]),
    ...map.rules.map(({ count }) => count),
  ];
  const broken = new Set();
  const states = new Map();

  function reach(pool) {
    for (const slot of forgotten) pool[slot] = 0;
    for (const { slot, origin, memory } of CLOCKS) {
      const passed = pool[slot] - origin;
      pool.forEach((word, place) => {
        if (Math.abs(word - origin) < 10_000)
          pool[place] = Math.max(origin - memory, word - passed);
      });
    }
    for (const { stale } of shape.sensors.filter((sensor) => sensor.stale)) {
      pool[stale.ageSlot] = Math.min(pool[stale.ageSlot], stale.afterMs + 1);
    }
    if (!states.has(pool.join())) states.set(pool.join(), pool);
  }

  function start(choose, before) {
    const pool = new Int32Array(program.words);
    const pairs = [...Object.values(manifest.params).flat(), ...manifest.safe, ...manifest.initial];
    for (let i = 0; i < pairs.length; i += 2) pool[pairs[i]] = pairs[i + 1];
    for (const { role, slot, range } of map.variables) {
      if (range || role === "stored") pool[slot] = choose(wordsIn(range ?? { min: 0, max: 1 }));
      else if (role === "param" && before) pool[slot] = before[slot];
    }
    for (const sensor of shape.sensors.filter(({ stale }) => stale)) {
      pool[sensor.slot] = choose(wordsIn(sensor));
      pool[sensor.stale.ageSlot] = choose([0, 10, 20, Limit.Age]);
    }
    for (const { slot, origin } of CLOCKS) pool[slot] = origin;
    pool[Slot.Mode] = Mode.Running;
    reach(pool);
  }

  function callLeaf(number, pool, choose) {
    const leaf = [...shape.leaves.values()][manifest.uses[Math.floor(number / Phase.Count)]];
    if (keeps && choose([false, true])) throw new Thrown();
    for (const { slot, wrote } of portSlots(leaf, layoutOf(shape)).outputs) {
      const value = choose([undefined, 0, 1]);
      if (value !== undefined) [pool[slot], pool[wrote]] = [value, Wrote.Value];
    }
    if (number % Phase.Count !== Phase.Tick) return 0;
    const speed = leaf.drives ? choose([undefined, -200, 0, 30]) : undefined;
    if (speed !== undefined)
      [pool[Slot.A], pool[Slot.B], pool[Slot.Asked]] = [speed, 0, Wrote.Value];
    return choose(
      leaf.test ? [Answer.False, Answer.True] : [Answer.Failure, Answer.Success, Answer.Running],
    );
  }

  /** Whether the robot is still running after it. */
  function step(pool, gap, choose) {
    for (const { slot, range } of map.variables) if (range) pool[slot] = choose(wordsIn(range));
    for (const sensor of shape.sensors) {
      const reading = choose([...wordsIn(sensor), ...(sensor.stale ? [undefined] : [])]);
      if (reading === undefined) continue;
      pool[sensor.slot] = reading;
      if (sensor.stale) pool[sensor.stale.ageSlot] = 0;
    }
    pool[Slot.Seed] = isRandom ? choose(SEEDS) : 1;
    let goesOn = true;
    const request = ({ call }) => {
      if (call === Call.Finish) goesOn = false;
      return call >= Call.FirstLeaf ? callLeaf(call - Call.FirstLeaf, pool, choose) : 0;
    };
    try {
      interpret(program, pool, gap, { request });
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      return false;
    }
    return goesOn;
  }

  const lasting = new Set();
  function restartFrom(pool) {
    const key = pool.slice(firstFree, manifest.first).join();
    if (!lasting.has(key)) everyWay((choose) => start(choose, pool));
    lasting.add(key);
  }

  everyWay((choose) => start(choose));
  for (const state of states.values()) {
    if (states.size > most) return undefined;
    everyWay((choose) => {
      const pool = state.slice();
      // A clock that has been set back counts as one period.
      const gap = choose(gaps);
      const goesOn = step(pool, gap === shape.tickMs && states.size % 2 ? -5000 : gap, choose);
      for (const { name, count } of map.rules) if (pool[count]) broken.add(name);
      if (keeps) restartFrom(pool);
      if (goesOn) reach(pool);
    });
    if (!keeps) continue;
    everyWay((choose) => {
      const pool = state.slice();
      pool[Slot.Mode] = Mode.Halting;
      step(pool, 0, choose);
      restartFrom(pool);
    });
  }
  return broken;
}
