import type { Z3Core } from "z3-solver";
import type { CompiledTree } from "../compiler/compile.js";
import { decide, type Answer, type Means } from "./decide.js";
import { modelOf, type Model, type State } from "./model/model.js";
import { Solver } from "./terms/solver.js";
import { statesBehind, systemOf, tickFrom, type System } from "./search/system.js";
import { all, any, atMost, constant, FALSE, not } from "./terms/terms.js";
import { substitution, truth, type Term } from "./terms/terms.js";
import { tidy } from "./search/tidy.js";

/** What can be asked about the runs of one compiled tree. Rules and assumptions go by their numbers. */
export class Questions {
  readonly model: Model;
  private readonly means: Means;
  private readonly cleared: readonly State[];
  private staysCleared?: boolean;

  constructor(compiled: CompiledTree, z3: Z3Core) {
    const { shape, map, hints } = compiled;
    this.model = modelOf(compiled);
    const free = new Set([
      ...shape.sensors.flatMap(({ slot, stale }) => [slot, stale?.ageSlot ?? slot]),
      ...map.variables.filter(({ range }) => range).map(({ slot }) => slot),
    ]);
    this.means = { z3, gap: this.model.gap, isFree: ({ slot }) => free.has(slot!) };
    const cleared = new Set(hints.cleared);
    this.cleared = this.model.states.filter(({ slot }) => cleared.has(slot!));
  }

  /** A run that is found is as short and as plain as it can soon be made. */
  async canBreak(rule: number, ms: number): Promise<Answer> {
    const deadline = Date.now() + ms;
    const system = await this.systemFor(this.model.breaks[rule], deadline);
    const answer = await decide(system, this.means, deadline);
    return answer.kind === "found"
      ? { ...answer, run: tidy(system, answer.run, this.model.gap) }
      : answer;
  }

  canTrigger(rule: number, ms: number): Promise<Answer> {
    return this.canReach(this.model.triggers[rule]!, ms);
  }

  /** Whether a run can meet the assumptions for `runMs`, or until its tree finishes. */
  canLast(runMs: number, ms: number): Promise<Answer> {
    const { isJudged, finishes, ms: elapsed } = this.model;
    return this.canReach(all([isJudged, any([finishes, atMost(constant(runMs), elapsed)])]), ms);
  }

  /** Assumptions that no first tick meets together, none of which could be left out. */
  async contradiction(ms: number): Promise<number[]> {
    const { states, assumptions, isJudged } = this.model;
    const deadline = Date.now() + ms;
    const firstTick = tickFrom(
      { states },
      states.map(({ first }) => first),
    );
    const clash = (chosen: readonly number[]): Promise<boolean> =>
      this.isImpossible(
        firstTick(all([isJudged, ...chosen.map((each) => assumptions[each])])),
        deadline,
      );

    let needed = [...assumptions.keys()];
    if (needed.length === 0 || !(await clash(needed))) return [];
    for (const assumption of [...needed]) {
      const others = needed.filter((each) => each !== assumption);
      if (await clash(others)) needed = others;
    }
    return needed;
  }

  private async canReach(goal: Term, ms: number): Promise<Answer> {
    const deadline = Date.now() + ms;
    return decide(await this.systemFor(goal, deadline), this.means, deadline);
  }

  private async systemFor(goal: Term, deadline: number): Promise<System> {
    const { states, isAlive, isJudged, assumptions } = this.model;
    const allowed = all([isAlive, any([not(isJudged), all(assumptions)])]);
    const cleared = new Set(this.cleared.map(({ now }) => now));
    if (!statesBehind([allowed, goal], states).some(({ now }) => cleared.has(now)))
      return systemOf(states, allowed, goal);

    const atZero = substitution((term) => (cleared.has(term) ? FALSE : undefined));
    const isLeftSet = any(
      this.cleared.flatMap(({ first, next }) => [first, atZero(next)].map(truth)),
    );
    this.staysCleared ??= await this.isImpossible(isLeftSet, (Date.now() + deadline) / 2);
    if (!this.staysCleared) return systemOf(states, allowed, goal);
    const others = states
      .filter(({ now }) => !cleared.has(now))
      .map((state) => ({ ...state, next: atZero(state.next) }));
    return systemOf(others, atZero(allowed), atZero(goal));
  }

  /** False if that is not known in time. */
  private async isImpossible(fact: Term, deadline: number): Promise<boolean> {
    const solver = new Solver(this.means.z3, deadline, Infinity);
    try {
      for (const work = solver.satisfy(fact); Date.now() < deadline;) {
        const { done, value } = await work.next();
        if (done) return !value;
      }
      return false;
    } finally {
      solver.close();
    }
  }
}
