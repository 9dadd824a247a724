import { readingAtRest, type Sensor } from "../../compiler/channels.js";
import type { CompiledTree } from "../../compiler/compile.js";
import { tickGaps } from "../../compiler/lower/frame.js";
import type { MappedVariable } from "../../compiler/tree-map.js";
import type { Expr } from "../../ir/types.js";
import { callDepths, eachStatement } from "../../ir/walk.js";
import { Limit, Mode, Slot } from "../../runtime/abi.js";
import { ANY_WORD, TRUTH, type Bounds } from "../terms/arithmetic.js";
import { boundsOfType, Calls, type LeafCall } from "./calls.js";
import { execute } from "./execute.js";
import { Pool, Way } from "./pool.js";
import { all, any, choose, constant, equal, FALSE, not } from "../terms/terms.js";
import { plus, TRUE, truth, variable, type Term } from "../terms/terms.js";

/* A robot's life as a machine with one kind of move: a tick, and perhaps a stop and a new start.
   All that the world decides is a variable. `desk/proof/reproduce.ts` does the same with real values. */

export interface Reading {
  readonly sensor: Sensor;
  readonly answers: Term;
  readonly value: Term;
}

export interface Tuning {
  readonly variable: MappedVariable;
  readonly isSet: Term;
  /** How often, if it is. Only a tree that counts its writes can tell. */
  readonly times: Term;
  readonly value: Term;
}

/** Between two steps. With no limit, a count of writes could wrap round in one tick. */
const MOST_TUNINGS = 100;

export interface Start {
  readonly seed: Term;
  readonly readings: readonly (Pick<Reading, "sensor" | "value"> & { readonly age: Term })[];
  readonly values: readonly Pick<Tuning, "variable" | "value">[];
}

export const enum Ending {
  None,
  /** A stop, which halts whatever is running. */
  Stop,
  /** A fault of a device, which does not. */
  Fault,
}

export interface Restart {
  readonly ending: Term;
  /** What the step that halts is given. */
  readonly tunings: readonly Tuning[];
  readonly readings: readonly Reading[];
  readonly leaves: readonly LeafCall[];
  readonly start: Start;
}

/** A word that one tick leaves to the next. */
export interface State {
  readonly now: Term;
  readonly first: Term;
  readonly next: Term;
  readonly slot?: number;
}

export interface Model {
  readonly start: Start;
  /** The milliseconds since the tick before. */
  readonly gap: Term;
  readonly tunings: readonly Tuning[];
  readonly readings: readonly Reading[];
  readonly leaves: readonly LeafCall[];
  /** Only for a tree that can leave something to its next run. To any other, that is one more first run. */
  readonly restart?: Restart;
  readonly states: readonly State[];
  /** The run has not ended before this tick. */
  readonly isAlive: Term;
  /** The tick gets as far as its rules. */
  readonly isJudged: Term;
  /** The tree ends by itself on this tick. */
  readonly finishes: Term;
  /** This tick's time since the start. */
  readonly ms: Term;
  readonly assumptions: readonly Term[];
  /** By rule. */
  readonly breaks: readonly Term[];
  readonly triggers: readonly (Term | undefined)[];
}

export function boundsOfSensor(sensor: Sensor): Bounds {
  return sensor.overruns ? ANY_WORD : sensor;
}

export function modelOf(compiled: CompiledTree): Model {
  const { shape, map, program, hints } = compiled;
  const lasting = lastingSlots(compiled);
  // Nothing reads a rule's count, and the clock matters only as the time since the tick before.
  const fixed = new Map(
    [Slot.Clock, ...map.rules.map(({ count }) => count)].map((slot) => [slot, FALSE]),
  );
  fixed.set(Slot.Mode, constant(Mode.Running));
  const before = Array.from(
    { length: program.words },
    (_, slot) => fixed.get(slot) ?? variable(ANY_WORD),
  );

  const pool = new Pool(before);
  const { least, most } = tickGaps(shape);
  const gap = variable({ min: least, max: most }, shape.tickMs);
  const tunings = tune(compiled, pool);
  const readings = sense(compiled, pool);
  pool.write(program.argumentSlot, gap);
  const calls = new Calls(compiled, pool, lasting);
  const probed = new Map<Expr | undefined, Term>();
  execute(program.main, pool, {
    request: (request, way) => calls.request(request, way),
    visit(statement, value) {
      if (statement !== hints.checkpoint) return;
      for (const probe of [...hints.assumptions, ...hints.triggers]) {
        if (probe) probed.set(probe, truth(value(probe)));
      }
    },
  });

  const start = anyStart(compiled);
  const first = poolAtStart(compiled, start);
  const { restart, next, restarts } = maybeRestart(compiled, pool.words, calls, lasting);
  const isJudged = not(calls.hasThrown);
  const isOver = variable(TRUTH);
  const ends = any([calls.hasThrown, calls.hasFinished]);
  const slots = before.map((now, slot): State => ({
    now,
    first: first[slot],
    next: next[slot],
    slot,
  }));
  return {
    ...{ start, gap, tunings, readings, restart, isJudged, leaves: calls.leaves },
    states: [
      ...slots.filter(({ slot }) => !fixed.has(slot!)),
      { now: isOver, first: FALSE, next: all([ends, not(restarts)]) },
    ],
    isAlive: not(isOver),
    finishes: calls.hasFinished,
    ms: pool.read(Slot.Now),
    assumptions: hints.assumptions.map((probe) => probed.get(probe)!),
    breaks: map.rules.map(({ count }) => all([isJudged, truth(pool.read(count))])),
    triggers: hints.triggers.map((probe) => probe && all([isJudged, probed.get(probe)!])),
  };
}

/** Whether the world may give it any value of its type, or of its range, before a start. */
function isOpen({ role, range }: MappedVariable): boolean {
  return role === "stored" || range !== undefined;
}

/** The slots of the params that only the tree changes. */
function lastingSlots({ program, map }: CompiledTree): number[] {
  const written = new Set<number>();
  for (const { body } of callDepths(program.main).keys()) {
    eachStatement(body, (statement) => statement.kind === "store" && written.add(statement.slot));
  }
  return map.variables
    .filter((each) => each.role === "param" && each.type !== "ref" && !isOpen(each))
    .map(({ slot }) => slot)
    .filter((slot) => written.has(slot));
}

function anyValue(compiled: CompiledTree, { name, type, range }: MappedVariable): Term {
  return variable(range ?? boundsOfType(type, compiled), compiled.manifest.params[name][1]);
}

function anyReading(sensor: Sensor): Term {
  return variable(boundsOfSensor(sensor), readingAtRest(sensor));
}

function tune(compiled: CompiledTree, pool: Pool): Tuning[] {
  return compiled.map.variables
    .filter(({ range }) => range)
    .map((param) => {
      const [isSet, value] = [variable(TRUTH), anyValue(compiled, param)];
      const times = variable({ min: 1, max: param.writes === undefined ? 1 : MOST_TUNINGS });
      const way = new Way(isSet);
      pool.write(param.slot, value, way);
      if (param.writes !== undefined)
        pool.write(param.writes, plus(pool.read(param.writes), times), way);
      return { variable: param, isSet, times, value };
    });
}

function sense({ shape }: CompiledTree, pool: Pool): Reading[] {
  return shape.sensors.map((sensor) => {
    const [answers, value] = [sensor.stale ? variable(TRUTH, 1) : TRUE, anyReading(sensor)];
    pool.write(sensor.slot, value, new Way(answers));
    if (sensor.stale) pool.write(sensor.stale.ageSlot, FALSE, new Way(answers));
    return { sensor, answers, value };
  });
}

function anyStart(compiled: CompiledTree): Start {
  const { shape, map } = compiled;
  const ages = { min: 0, max: Limit.Age + tickGaps(shape).most };
  const readings = shape.sensors.map((sensor) => {
    const age = sensor.stale ? variable(ages) : FALSE;
    const { min, max } = boundsOfSensor(sensor);
    // One that has never answered is at rest, even if that is outside its range.
    const rest = readingAtRest(sensor);
    const hasAnswered = rest < min || rest > max ? not(equal(age, constant(Limit.Age))) : TRUE;
    return { sensor, age, value: choose(hasAnswered, anyReading(sensor), constant(rest)) };
  });
  const values = map.variables
    .filter(isOpen)
    .map((each) => ({ variable: each, value: anyValue(compiled, each) }));
  return { seed: variable(ANY_WORD, 1), readings, values };
}

/** As `Machine.load` and `Machine.start` leave it. */
function poolAtStart(
  { program, manifest }: CompiledTree,
  { seed, readings, values }: Start,
): Term[] {
  const words = new Array<Term>(program.words).fill(FALSE);
  const pairs = [...Object.values(manifest.params).flat(), ...manifest.safe, ...manifest.initial];
  for (let i = 0; i < pairs.length; i += 2) words[pairs[i]] = constant(pairs[i + 1]);
  words[Slot.Seed] = choose(truth(seed), seed, TRUE);
  for (const {
    variable: { slot },
    value,
  } of values)
    words[slot] = value;
  for (const { sensor, value, age } of readings) {
    words[sensor.slot] = value;
    if (sensor.stale) words[sensor.stale.ageSlot] = age;
  }
  return words;
}

function maybeRestart(
  compiled: CompiledTree,
  afterTick: readonly Term[],
  tick: Calls,
  lasting: readonly number[],
): { restart?: Restart; restarts: Term; next: readonly Term[] } {
  if (lasting.length === 0) return { restarts: FALSE, next: afterTick };
  const pool = new Pool(afterTick);
  pool.write(Slot.Mode, constant(Mode.Halting));
  const tunings = tune(compiled, pool);
  const readings = sense(compiled, pool);
  const halt = new Calls(compiled, pool, lasting);
  execute(compiled.program.main, pool, halt);

  const ending = variable({ min: Ending.None, max: Ending.Fault });
  const halts = all([
    equal(ending, constant(Ending.Stop)),
    not(tick.hasThrown),
    not(tick.hasFinished),
  ]);
  const start = anyStart(compiled);
  const fresh = poolAtStart(compiled, start);
  for (const slot of lasting) fresh[slot] = choose(halts, halt.leftIn(slot), tick.leftIn(slot));
  const restarts = truth(ending);
  const leaves = halt.leaves.map((call) => ({ ...call, isMade: all([halts, call.isMade]) }));
  return {
    restart: { ending, tunings, readings, leaves, start },
    restarts,
    next: afterTick.map((word, slot) => choose(restarts, fresh[slot], word)),
  };
}
