import { Slot } from "../../runtime/abi.js";
import { ANY_WORD, boundsOf, hull, isTruth, Op, type Bounds } from "../terms/arithmetic.js";
import type { State } from "../model/model.js";
import { isConstant, minus, partsOf, substitution, variable, variablesIn } from "../terms/terms.js";
import type { Substitution, Term, Valuation } from "../terms/terms.js";

/** One question, with only the states that bear on it. */
export interface System {
  readonly states: readonly State[];
  /** The states that hold the time, or the ticks, since something happened. */
  readonly ages: ReadonlySet<State>;
  /** What must hold of a tick for it to count. */
  readonly allowed: Term;
  /** Whether a tick is one that is looked for. */
  readonly goal: Term;
}

/** What the world decides, by variable. One that is left out is as usual. */
export type Choices = ReadonlyMap<Term, number>;

/** The same choices, for so many ticks in a row. */
export interface Stretch {
  readonly choices: Choices;
  readonly ticks: number;
}

export interface Run {
  readonly start: Choices;
  readonly stretches: readonly Stretch[];
}

/** A recording of more would be refused. */
export const MOST_TICKS = 900_000;

/** The states on which these terms depend, in this tick or through earlier ones. */
export function statesBehind(roots: readonly Term[], states: readonly State[]): State[] {
  const byVariable = new Map(states.map((state) => [state.now, state]));
  const found = new Set(roots);
  for (const term of found) {
    const next = byVariable.get(term)?.next;
    for (const each of next ? [next] : term.operands) found.add(each);
  }
  return states.filter(({ now }) => found.has(now));
}

export function termsOf({ states, allowed, goal }: System): Term[] {
  return [allowed, goal, ...states.map(({ next }) => next)];
}

/** The variables that the world decides on each tick. */
export function inputsOf(system: System): Term[] {
  const own = new Set(system.states.map(({ now }) => now));
  return variablesIn(termsOf(system)).filter((each) => !own.has(each));
}

/** And those that it decides before the first. */
export function startInputsOf({ states }: System): Term[] {
  return variablesIn(states.map(({ first }) => first));
}

/** The same question in a form that is easier to solve. Its runs are the same. */
export function systemOf(all: readonly State[], allowed: Term, goal: Term): System {
  const { states, ages, rename } = withAges(statesBehind([allowed, goal], all));
  const bounds = boundsOfStates(states);
  const narrow = substitution((each) =>
    bounds.has(each) ? variable(bounds.get(each)!) : undefined,
  );
  const narrowed = states.map((state) => ({
    ...state,
    now: narrow(state.now),
    next: narrow(state.next),
  }));
  const question = { allowed: narrow(rename(allowed)), goal: narrow(rename(goal)) };
  const open = narrowed.filter(({ now }) => !isConstant(now));
  const kept = statesBehind([question.allowed, question.goal], open);
  return { ...question, states: kept, ages: new Set(kept.filter(({ slot }) => ages.has(slot))) };
}

/** All that a term may be, where it is a chain of choices. */
export function optionsOf(root: Term): Set<Term> {
  const options = new Set([root]);
  for (const { op, operands } of options) {
    if (op === Op.Choose) for (const each of operands.slice(1)) options.add(each);
  }
  return options;
}

/** Whether it is only ever given one of a list of constants, as a node's place or a flag is. */
export function isListed({ now, next }: State): boolean {
  return [...optionsOf(next)].every(
    (each) => each === now || isConstant(each) || isTruth(each) || each.op === Op.Choose,
  );
}

/** Has each state that notes a time hold the time since then instead, so that the clock drops out. */
function withAges(states: readonly State[]) {
  const clocks = states.filter(({ slot }) => slot === Slot.Now || slot === Slot.Ticks);
  const stamps = new Map<Term, { clock: State; age: Term }>();
  for (const clock of clocks) {
    const times = [...optionsOf(clock.next)].filter(({ op }) => op === Op.Plus);
    for (const state of states.filter((each) => !clocks.includes(each))) {
      const options = optionsOf(state.next);
      if (times.some((time) => options.has(time)))
        stamps.set(state.now, { clock, age: variable(ANY_WORD) });
    }
  }
  const rename = substitution((each) => {
    const stamp = stamps.get(each);
    return stamp && minus(stamp.clock.now, stamp.age);
  });
  const renamed = states.map(({ now, first, next, slot }): State => {
    const stamp = stamps.get(now);
    if (!stamp) return { now, first, next: rename(next), slot };
    const { clock, age } = stamp;
    return {
      now: age,
      first: minus(clock.first, first),
      next: minus(rename(clock.next), rename(next)),
      slot,
    };
  });
  const ages = new Set(states.filter(({ now }) => stamps.has(now)).map(({ slot }) => slot));
  return { states: renamed, ages, rename };
}

/** A state whose bounds grow more often than this is taken for a counter, which may come to be anything. */
const MOST_GROWTHS = 3;

/** Bounds that hold at the start, and that no tick can leave, whichever way its tests go. */
function boundsOfStates(states: readonly State[]): Map<Term, Bounds> {
  const known = new Map<Term, Bounds>(states.map(({ now, first }) => [now, first]));
  const growths = new Map<Term, number>();
  const parts = partsOf(states.map(({ next }) => next));
  for (let hasGrown = true; hasGrown;) {
    const found = new Map<Term, Bounds>();
    for (const term of parts) {
      const operands = term.operands.map((operand) => found.get(operand)!);
      found.set(
        term,
        operands.length > 0 ? boundsOf(term.op, operands) : (known.get(term) ?? term),
      );
    }
    hasGrown = false;
    for (const { now, next } of states) {
      const old = known.get(now)!;
      const grown = hull(old, found.get(next)!);
      if (grown.min === old.min && grown.max === old.max) continue;
      growths.set(now, (growths.get(now) ?? 0) + 1);
      known.set(now, growths.get(now)! > MOST_GROWTHS ? now : grown);
      hasGrown = true;
    }
  }
  return known;
}

/** One tick from these states, which are in the system's order. By default it has new inputs. */
export function tickFrom(
  { states }: Pick<System, "states">,
  words: readonly Term[],
  inputs = newInputs(),
): Substitution {
  const given = new Map(states.map(({ now }, place) => [now, words[place]]));
  return substitution(
    (each) => given.get(each) ?? (each.op === Op.Variable ? inputs(each) : undefined),
  );
}

export function newInputs(): Substitution {
  return substitution((each) => (each.op === Op.Variable ? variable(each, each.usual) : undefined));
}

/** The run that a solver has found, through ticks that had these inputs. */
export function runOf(
  system: System,
  ticks: readonly { inputs: Substitution; count: Term }[],
  value: Valuation,
): Run {
  const variables = inputsOf(system);
  return {
    start: new Map(startInputsOf(system).map((each) => [each, value(each)])),
    stretches: ticks.map(({ inputs, count }) => ({
      choices: new Map(variables.map((each) => [each, value(inputs(each))])),
      ticks: value(count),
    })),
  };
}
