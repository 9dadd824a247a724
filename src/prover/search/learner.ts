import { Random } from "../../world/random.js";
import type { Solver, Work } from "../terms/solver.js";
import { any, not, reasonsFor } from "../terms/terms.js";
import { Lemmas, type Feature, type Sample } from "./lemmas.js";
import { Stepper } from "./stepper.js";
import type { Choices, System } from "./system.js";
import { thresholdsOf, Wanderer } from "./wander.js";

/** In a stepper's operations, for a small system. */
const WORK_A_TURN = 300_000;
export const LONGEST_STRETCH = 100;
/** Beyond these, a state is kept only if it is new in some way, or shows a lemma to be false. */
const PLAIN_SAMPLES = 1000;

export function workFor({ states }: System): number {
  return WORK_A_TURN + 200 * states.length ** 2;
}

/**
 * Rules out each state from which one tick meets the goal or breaks a lemma, until there is none. Chance
 * finds most of them, far more cheaply than the solver. Only the solver's last two answers make the proof.
 */
export class Learner {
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
