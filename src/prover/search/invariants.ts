import { Limit } from "../../runtime/abi.js";
import { Random } from "../../world/random.js";
import { Lemmas, type Feature, type Sample } from "./lemmas.js";
import type { State } from "../model/model.js";
import { skeletonOf } from "./skeleton.js";
import type { Solver, Work } from "../terms/solver.js";
import { Stepper } from "./stepper.js";
import { isListed, type Choices, type System } from "./system.js";
import { any, not, reasonsFor } from "../terms/terms.js";
import { thresholdsOf, Wanderer } from "./wander.js";

/** In a stepper's operations, for a small system. */
const WORK_A_TURN = 300_000;
const LONGEST_STRETCH = 100;
/** A state that has been seen with more values is no key. */
const MOST_VALUES_SEEN = 16;
const MOST_STATES_COMPARED = 8;
/** Beyond these, a state is kept only if it is new in some way, or shows a lemma to be false. */
const PLAIN_SAMPLES = 1000;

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

function workFor({ states }: System): number {
  return WORK_A_TURN + 200 * states.length ** 2;
}

/**
 * Rules out each state from which one tick meets the goal or breaks a lemma, until there is none. Chance
 * finds most of them, far more cheaply than the solver. Only the solver's last two answers make the proof.
 */
class Learner {
  private readonly lemmas: Lemmas;
  private readonly stepper: Stepper;
  private readonly wanderer: Wanderer;
  private readonly random = new Random(1);
  private readonly sampled = new Set<string>();
  /** What the solver has found. A lemma that ruled one out may have been dropped since. */
  private readonly hardCases: { state: Int32Array; choices: Choices }[] = [];
  private lessons = 0;

  constructor(
    private readonly system: System,
    private readonly features: readonly Feature[],
  ) {
    this.lemmas = new Lemmas(thresholdsOf(system).flatMap((each) => [each, 0 - each]));
    this.stepper = new Stepper(system);
    this.wanderer = new Wanderer(
      system,
      (state, cause, isNew) => this.see(state, cause, isNew),
      LONGEST_STRETCH,
    );
  }

  async *prove(solver: Solver): Work<boolean> {
    const { system, lemmas } = this;
    const [firsts, nows, nexts] = (["first", "now", "next"] as const).map((when) =>
      system.states.map((state) => state[when]),
    );
    for (;;) {
      for (let before = -1; this.lessons > before; yield) {
        before = this.lessons;
        if (!this.learnByChance()) return false;
      }
      const escapes = any([system.goal, not(lemmas.about(nexts))]);
      const value = yield* solver.satisfy(system.allowed, lemmas.about(nows), escapes);
      if (value) {
        const choices = new Map(this.stepper.inputs.map((input) => [input, value(input)]));
        this.hardCases.push({ state: Int32Array.from(nows, value), choices });
        continue;
      }
      const start = yield* solver.satisfy(not(lemmas.about(firsts)));
      if (!start) return true;
      this.accept({ state: Int32Array.from(firsts, start) });
    }
  }

  /** False if there can be no proof here. */
  private learnByChance(): boolean {
    const { stepper, wanderer, lemmas, random } = this;
    const work = workFor(this.system);
    if (wanderer.wander(work)) return false;
    for (const { state, choices } of this.hardCases)
      if (!this.tryTick(state, choices)) return false;

    const pick = <T>(list: readonly T[]): T => list[Math.floor(random.next() * list.length)];
    for (
      const end = stepper.work + work;
      stepper.work < end;
      stepper.work += 10 * lemmas.count + 100
    ) {
      const [one, other] = [pick(lemmas.samples), pick(lemmas.samples)];
      const share = random.next();
      const mixed = one.state.map((word, place) =>
        word !== other.state[place] && random.chance(share) ? other.state[place] : word,
      );
      if (!this.tryTick(mixed, wanderer.vary(pick([one, other]).cause))) return false;
    }
    return true;
  }

  private see(state: Int32Array, cause: Choices | undefined, isNew: boolean): void {
    const { lemmas, sampled } = this;
    const isLesson = lemmas.firstBrokenBy(state) !== undefined;
    const isPlain = sampled.size < PLAIN_SAMPLES && !sampled.has(state.join());
    if (isPlain) sampled.add(state.join());
    if (isLesson || isPlain) this.lessons++;
    if (isLesson || isNew || isPlain) lemmas.addSample({ state: state.slice(), cause });
  }

  private accept(sample: Sample): void {
    this.lemmas.addSample(sample);
    this.wanderer.goOnFrom(sample.state);
    this.lessons++;
  }

  /** Learns from a tick that meets the goal or breaks a lemma. False if the goal is met from a sample's like. */
  private tryTick(state: Int32Array, choices: Choices): boolean {
    const { system, stepper, lemmas } = this;
    const tickFrom = (words: Int32Array) => {
      stepper.state.set(words);
      stepper.choose(choices);
      return stepper.tick();
    };
    if (lemmas.firstBrokenBy(state)) return true;
    const outcome = tickFrom(state);
    const broken = outcome === "passed" ? lemmas.firstBrokenBy(stepper.state) : undefined;
    if (outcome !== "goal" && !broken) return true;

    const placesOf = ({ place, less }: Feature): number[] =>
      less === undefined ? [place] : [place, less];
    const effects = broken
      ?.flatMap(({ feature }) => placesOf(feature))
      .map((place) => system.states[place].next);
    const reasons = new Set(
      reasonsFor([system.allowed, ...(effects ?? [system.goal])], (term) => stepper.value(term)),
    );
    const matters = (place: number): boolean => reasons.has(system.states[place].now);
    const alike = lemmas.ruleOut(
      state,
      this.features.filter((feature) => placesOf(feature).every(matters)),
    );
    this.lessons++;
    if (!alike) return true;
    if (!broken) return false;
    tickFrom(alike.state.map((word, place) => (matters(place) ? state[place] : word)));
    this.accept({ state: stepper.state.slice(), cause: choices });
    return true;
  }
}
