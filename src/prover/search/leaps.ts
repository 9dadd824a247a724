import { Op } from "../terms/arithmetic.js";
import type { Solver, Work } from "../terms/solver.js";
import { Stepper } from "./stepper.js";
import {
  isListed,
  MOST_TICKS,
  newInputs,
  runOf,
  tickFrom,
  type Run,
  type System,
} from "./system.js";
import { all, any, atMost, choose, constant, equal, FALSE, minus } from "../terms/terms.js";
import { not, operation, plus, TRUE, truth, variable } from "../terms/terms.js";
import type { Substitution, Term, Valuation } from "../terms/terms.js";

/** A state with fewer values is no clock and no counter. */
const LEAST_VALUES_OF_A_COUNTER = 2 ** 16;
const LENGTHS_TRIED = [300, 40_000, MOST_TICKS];
const LEAPS_A_STAGE = 3;

/** Many ticks with the same inputs, in which nothing happens but that clocks and counters go on. */
interface Leap {
  readonly inputs: Substitution;
  /** One more than the ticks that are leapt over. */
  readonly count: Term;
  readonly isPossible: Term;
  readonly goal: Term;
  readonly after: readonly Term[];
}

/** Only its first tick and its last are looked at, so a leap may be one that real ticks cannot make. */
function leapFrom(system: System, words: readonly Term[], ownGap: Term): Leap {
  const { states, allowed, goal } = system;
  const inputs = newInputs();
  const gap = inputs(ownGap);
  const skipped = variable({ min: 0, max: Math.min(MOST_TICKS, Math.floor(2 ** 31 / ownGap.max)) });
  const paces = [1, -1, ownGap.usual!, ownGap.max].map(constant);
  const first = tickFrom(system, words, inputs);
  const isQuiet = [any(paces.slice(2).map((pace) => equal(gap, pace))), first(allowed)];

  const changes = states.map(({ next }, place) => minus(first(next), words[place]));
  const landing = states.map(({ now }, place) => {
    const own = now.max - now.min < LEAST_VALUES_OF_A_COUNTER ? [] : paces;
    const matches = own.map((pace) => equal(changes[place], pace));
    isQuiet.push(any([equal(first(states[place].next), words[place]), ...matches]));
    const advance = own.reduce(
      (otherwise, pace, i) => choose(matches[i], operation(Op.Times, skipped, pace), otherwise),
      FALSE,
    );
    return plus(words[place], advance);
  });
  const last = tickFrom(system, landing, inputs);
  const after = states.map(({ next }) => last(next));
  isQuiet.push(...after.map((word, place) => equal(minus(word, landing[place]), changes[place])));
  const isPossible = all([last(allowed), any([not(truth(skipped)), all(isQuiet)])]);
  return { inputs, count: plus(skipped, TRUE), isPossible, goal: last(goal), after };
}

/** Leaps in a row from some states. `gap` is the system's variable for the time between ticks. */
class Leaps {
  private readonly leaps: Leap[] = [];

  constructor(
    private readonly system: System,
    private readonly gap: Term,
    private readonly words: readonly Term[],
  ) {}

  /** Adds a leap, and looks for a way through them all, short if it can be, that ends as wanted. */
  async *extend(solver: Solver, isWanted: (last: Leap) => Term): Work<Run | undefined> {
    const { system, gap, leaps } = this;
    leaps.push(leapFrom(system, leaps.at(-1)?.after ?? this.words, gap));
    const length = leaps.map(({ count }) => count).reduce(plus);
    const within = (ticks: number): Term => atMost(length, constant(ticks));
    const facts = [...leaps.map(({ isPossible }) => isPossible), isWanted(leaps.at(-1)!)];
    let value: Valuation | undefined;
    for (const ticks of LENGTHS_TRIED) value ??= yield* solver.satisfy(...facts, within(ticks));
    yield;
    return value && runOf(system, leaps, value);
  }
}

/** Looks for a run that meets the goal after a few long waits. */
export async function* leapFromStart(system: System, gap: Term, solver: Solver): Work<Run> {
  const stepper = new Stepper(system);
  const leaps = new Leaps(
    system,
    gap,
    system.states.map(({ first }) => first),
  );
  for (;;) {
    const found = yield* leaps.extend(solver, ({ goal }) => goal);
    const run = found && stepper.upToGoal(found);
    if (run) return run;
  }
}

/** Looks for a run of many stages. Each is a few leaps, to where some node has not been before. */
export async function* leapInStages(
  system: System,
  gap: Term,
  solver: Solver,
): Work<Run | undefined> {
  const stepper = new Stepper(system);
  const seen = new Map(
    system.states.flatMap((state, place) => (isListed(state) ? [[place, new Set<number>()]] : [])),
  );
  const isNew = ({ goal, after }: Leap): Term =>
    any([
      goal,
      ...[...seen].map(([place, values]) =>
        all([...values].map((each) => not(equal(after[place], constant(each))))),
      ),
    ]);

  const stages: { run?: Run; words: readonly Term[] }[] = [
    { words: system.states.map(({ first }) => first) },
  ];
  while (stages.length > 0) {
    const { run: before, words } = stages.at(-1)!;
    const leaps = new Leaps(system, gap, words);
    let found: Run | undefined;
    for (let count = 0; count < LEAPS_A_STAGE && !found; count++)
      found = yield* leaps.extend(solver, isNew);
    solver.close();
    const run =
      found && before ? { ...before, stretches: [...before.stretches, ...found.stretches] } : found;
    const broken = run && stepper.upToGoal(run);
    if (broken) return broken;
    const news = [...seen].filter(([place, values]) => run && !values.has(stepper.state[place]));
    for (const [place, values] of news) values.add(stepper.state[place]);
    if (news.length > 0) stages.push({ run, words: Array.from(stepper.state, constant) });
    else stages.pop();
  }
  return undefined;
}
