import type { Z3Core } from "z3-solver";
import { induct, type Progress } from "./search/induction.js";
import { proveByInvariant } from "./search/invariants.js";
import { leapFromStart, leapInStages } from "./search/leaps.js";
import type { State } from "./model/model.js";
import { Solver, type Work } from "./terms/solver.js";
import type { Run, System } from "./search/system.js";
import type { Term } from "./terms/terms.js";
import { Wanderer } from "./search/wander.js";

export type Answer =
  | { readonly kind: "never" }
  | { readonly kind: "found"; readonly run: Run }
  /** No run of so many ticks meets the goal. */
  | { readonly kind: "unknown"; readonly ticks: number };

export interface Means {
  readonly z3: Z3Core;
  /** Whether the world sets a state, so that there is nothing to learn of it. */
  readonly isFree: (state: State) => boolean;
  /** The variable for the time between two ticks. */
  readonly gap: Term;
}

const WORK_A_TURN = { first: 500_000, most: 20_000_000 };

const PATIENCE_FOR_INVARIANTS_MS = 15_000;

/** One way to an answer. It may also give up. */
interface Method {
  readonly work: Work<Run | "never" | undefined>;
  /** Of the time, against the others'. */
  readonly share: number;
  spentMs: number;
}

/** Decides whether any run meets the system's goal. Five methods take turns, until one knows or `Date.now()` is at the deadline. */
export async function decide(
  system: System,
  { z3, isFree, gap }: Means,
  deadline: number,
): Promise<Answer> {
  const solvers: Solver[] = [];
  const newSolver = (patienceMs?: number): Solver =>
    solvers[solvers.push(new Solver(z3, deadline, patienceMs)) - 1];
  const progress: Progress = { ticks: 0 };

  async function* byWandering(): Work<Run> {
    const wanderer = new Wanderer(system);
    for (let work = WORK_A_TURN.first; ; work = Math.min(2 * work, WORK_A_TURN.most)) {
      const run = wanderer.wander(work);
      if (run) return run;
      yield;
    }
  }

  let methods: Method[] = [
    { work: induct(system, progress, newSolver), share: 2, spentMs: 0 },
    { work: byWandering(), share: 1, spentMs: 0 },
    {
      work: proveByInvariant(system, isFree, () => newSolver(PATIENCE_FOR_INVARIANTS_MS)),
      share: 4,
      spentMs: 0,
    },
    { work: leapInStages(system, gap, newSolver()), share: 3, spentMs: 0 },
    { work: leapFromStart(system, gap, newSolver()), share: 1, spentMs: 0 },
  ];
  try {
    while (Date.now() < deadline) {
      const method = methods.reduce((a, b) => (b.spentMs / b.share < a.spentMs / a.share ? b : a));
      const began = Date.now();
      const { done, value } = await method.work.next();
      method.spentMs += 1 + Date.now() - began;
      if (value) return value === "never" ? { kind: value } : { kind: "found", run: value };
      if (done) methods = methods.filter((each) => each !== method);
    }
    return { kind: "unknown", ticks: progress.ticks };
  } finally {
    for (const solver of solvers) solver.close();
  }
}
