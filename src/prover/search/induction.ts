import type { Solver, Work } from "../terms/solver.js";
import { newInputs, runOf, tickFrom, type Run, type System } from "./system.js";
import { FALSE, not, TRUE, type Substitution, type Term } from "../terms/terms.js";

/** Ticks in a row from some states, of which none but the last meets the goal. */
class Ticks {
  readonly all: { inputs: Substitution; count: Term }[] = [];
  private readonly facts: Term[] = [];
  private goal = FALSE;

  constructor(
    private readonly system: System,
    private words: readonly Term[],
  ) {}

  /** Adds a tick, and gives the facts that say that it is the first to meet the goal. */
  extend(): Term[] {
    const { system, facts } = this;
    const inputs = newInputs();
    const tick = tickFrom(system, this.words, inputs);
    this.all.push({ inputs, count: TRUE });
    facts.push(tick(system.allowed), not(this.goal));
    this.goal = tick(system.goal);
    this.words = system.states.map(({ next }) => tick(next));
    return [...facts, this.goal];
  }
}

export interface Progress {
  /** No run of so many ticks meets the goal. */
  ticks: number;
}

/**
 * If no run meets the goal in its first k ticks, and from no state at all can k ticks that miss it
 * be followed by one that meets it, then no run ever does. It tries each k in turn.
 */
export async function* induct(
  system: System,
  progress: Progress,
  newSolver: () => Solver,
): Work<Run | "never"> {
  const [baseSolver, stepSolver] = [newSolver(), newSolver()];
  const base = new Ticks(
    system,
    system.states.map(({ first }) => first),
  );
  const step = new Ticks(
    system,
    system.states.map(({ now }) => now),
  );
  for (;;) {
    if (!(yield* stepSolver.satisfy(...step.extend()))) return "never";
    yield;
    const value = yield* baseSolver.satisfy(...base.extend());
    if (value) return runOf(system, base.all, value);
    progress.ticks++;
    yield;
  }
}
