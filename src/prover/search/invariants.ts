import { Limit } from "../../runtime/abi.js";
import type { State } from "../model/model.js";
import type { Solver, Work } from "../terms/solver.js";
import { Learner, LONGEST_STRETCH, workFor } from "./learner.js";
import type { Feature } from "./lemmas.js";
import { skeletonOf } from "./skeleton.js";
import { isListed, type System } from "./system.js";
import { thresholdsOf, Wanderer } from "./wander.js";

/** A state that has been seen with more values is no key. */
const MOST_VALUES_SEEN = 16;
const MOST_STATES_COMPARED = 8;

/** Looks for something that holds at the start, that no tick can break, and that keeps the goal from being met. */
export async function* proveByInvariant(
  system: System,
  isFree: (state: State) => boolean,
  newSolver: () => Solver,
): Work<"never" | undefined> {
  const { states, ages } = system;
  const values = new Map(states.map(({ now }) => [now, new Set<number>()]));
  const note = (words: Int32Array): void =>
    states.forEach(({ now }, place) => values.get(now)!.add(words[place]));
  new Wanderer(system, note, LONGEST_STRETCH).wander(workFor(system));
  const variety = ({ now }: State): number => values.get(now)!.size;
  const isKey = (state: State): boolean =>
    isListed(state) || (variety(state) <= MOST_VALUES_SEEN && !ages.has(state));
  const keys = new Set(
    states.filter((state) => !isFree(state) && isKey(state)).map(({ now }) => now),
  );
  const timers = new Set([...ages].map(({ now }) => now));
  // A sensor's age is compared with a limit that says nothing of the tree.
  const reach =
    1 +
    Math.max(
      ...thresholdsOf(system)
        .map(Math.abs)
        .filter((each) => each < Limit.Age / 2),
    );

  /** Of two keys that would do, the one with more values is likelier to be a parent's, and to say more. */
  function featuresOf(own: readonly State[]): Feature[] {
    const places = [...own.keys()].sort((a, b) => variety(own[a]) - variety(own[b]));
    const wide = places.filter((place) => !keys.has(own[place].now) && !isFree(own[place]));
    const compared =
      [wide, wide.filter((place) => timers.has(own[place].now))].find(
        ({ length }) => length <= MOST_STATES_COMPARED,
      ) ?? [];
    const differences = compared.flatMap((place, count) =>
      compared.slice(0, count).map((less) => ({ place, less, isKey: false, reach })),
    );
    return [
      ...places.map((place) =>
        keys.has(own[place].now)
          ? { place, isKey: true, reach: Infinity }
          : { place, isKey: false, reach },
      ),
      ...differences,
    ];
  }

  // The cheapest first: where the tree is, then its timers too, then all its numbers.
  const skeletons = [keys, ...(timers.size > 0 ? [new Set([...keys, ...timers])] : [])].map(
    (kept) =>
      skeletonOf(
        system,
        states.filter(({ now }) => kept.has(now)),
        isFree,
      ),
  );
  for (const each of [...skeletons, system]) {
    const solver = newSolver();
    if (yield* new Learner(each, featuresOf(each.states)).prove(solver)) return "never";
    solver.close();
  }
  return undefined;
}
