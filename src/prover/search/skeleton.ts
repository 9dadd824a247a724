import { isTruth, TRUTH } from "../terms/arithmetic.js";
import type { State } from "../model/model.js";
import { statesBehind, termsOf, type System } from "./system.js";
import { partsOf, substitution, variable, type Term } from "../terms/terms.js";
import { isHard } from "../terms/translate.js";

/**
 * The system with only these states, and of those only the ones that the others cannot flow into. Any
 * truth about another state may go either way, as when a timer is up. So it has every run that the
 * system has and more, and is much quicker to reason about. A `free` state becomes an input.
 */
export function skeletonOf(
  system: System,
  wanted: readonly State[],
  isFree: (state: State) => boolean,
): System {
  const parts = partsOf(termsOf(system));
  let states = wanted;
  for (;;) {
    const lost = new Set(system.states.filter((each) => !isFree(each)).map(({ now }) => now));
    for (const { now } of states) lost.delete(now);
    const loose = new Set<Term>();
    for (const term of parts) {
      if (lost.has(term) || isHard(term) || term.operands.some((operand) => lost.has(operand))) {
        lost.delete(term);
        (isTruth(term) ? loose : lost).add(term);
      }
    }
    const kept = states.filter(({ next }) => !lost.has(next));
    if (kept.length < states.length) {
      states = kept;
      continue;
    }
    const loosen = substitution((term) => (loose.has(term) ? variable(TRUTH) : undefined));
    const [allowed, goal] = [system.allowed, system.goal].map(loosen);
    const loosened = states.map((state) => ({ ...state, next: loosen(state.next) }));
    return { states: statesBehind([allowed, goal], loosened), ages: new Set(), allowed, goal };
  }
}
