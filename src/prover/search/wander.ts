import { Random } from "../../world/random.js";
import { Op } from "../terms/arithmetic.js";
import { Stepper } from "./stepper.js";
import { MOST_TICKS, optionsOf, startInputsOf, termsOf } from "./system.js";
import type { Choices, Run, Stretch, System } from "./system.js";
import { isConstant, partsOf, type Term } from "../terms/terms.js";

/** A state that was new in some way, and how it was reached. */
interface Landmark {
  readonly state: Int32Array;
  readonly start: Choices;
  readonly trail?: Trail;
}

interface Trail extends Stretch {
  readonly before?: Trail;
  readonly total: number;
}

const MOST_STRETCHES_A_WALK = 24;

function comparisonsIn(system: System): Term[] {
  return partsOf(termsOf(system)).filter(({ op }) =>
    [Op.Less, Op.Equal, Op.Min, Op.Max].includes(op),
  );
}

/** The constants in these comparisons, and their neighbours. */
function limitsIn(comparisons: readonly Term[]): number[] {
  const constants = comparisons.flatMap(({ operands }) =>
    operands.filter((operand) => isConstant(operand)),
  );
  return [
    ...new Set(
      [0, ...constants.map(({ min }) => min)].flatMap((value) => [value - 1, value, value + 1]),
    ),
  ];
}

export function thresholdsOf(system: System): number[] {
  return limitsIn(comparisonsIn(system));
}

/** For each input, values that are likely to make a difference: above all, those that it is itself compared with. */
function tellingValues(system: System, inputs: readonly Term[]): Map<Term, number[][]> {
  const comparisons = comparisonsIn(system);
  const own = new Map(inputs.map((input): [Term, Term[]] => [input, []]));
  for (const comparison of comparisons) {
    for (const option of comparison.operands.flatMap((operand) => [...optionsOf(operand)]))
      own.get(option)?.push(comparison);
  }
  const everyLimit = limitsIn(comparisons);
  return new Map(
    inputs.map((input) => {
      const { min, max } = input;
      const within = (limits: number[]): number[] =>
        limits.filter((each) => each >= min && each <= max);
      const lists = [
        [input.usual!],
        [min, max],
        within(everyLimit),
        ...Array(3).fill(within(limitsIn(own.get(input)!))),
      ];
      return [input, lists.filter((list) => list.length > 0)];
    }),
  );
}

/** Makes runs at random, going on from wherever it has seen something new. It proves nothing. */
export class Wanderer {
  private readonly stepper: Stepper;
  private readonly random = new Random(1, 0);
  private readonly startInputs: readonly Term[];
  private readonly telling: ReadonlyMap<Term, number[][]>;
  private readonly seen: Set<number>[];
  private readonly landmarks: Landmark[] = [];

  constructor(
    system: System,
    private readonly visit?: (
      state: Int32Array,
      cause: Choices | undefined,
      isNew: boolean,
    ) => void,
    private readonly longestStretch = MOST_TICKS,
  ) {
    this.stepper = new Stepper(system);
    this.startInputs = startInputsOf(system);
    this.telling = tellingValues(system, [...this.startInputs, ...this.stepper.inputs]);
    this.seen = system.states.map(() => new Set());
  }

  /** Has it explore from this state too. The runs that it gives may then not be whole. */
  goOnFrom(state: Int32Array): void {
    this.landmarks.push({ state, start: new Map() });
  }

  /** A tick's choices, with a few of them made anew. */
  vary(choices: Choices | undefined): Choices {
    return this.varied(this.stepper.inputs, choices, this.random.next() ** 2);
  }

  /** Works for about this many operations, and gives a run that meets the goal, if it finds one. */
  wander(work: number): Run | undefined {
    const { stepper } = this;
    let found: Run | undefined;
    for (const end = stepper.work + work; !found && stepper.work < end;) found = this.walk(end);
    return found;
  }

  private walk(endOfWork: number): Run | undefined {
    const { stepper, random } = this;
    const landmark = this.pickLandmark();
    const { start } = landmark;
    let { trail } = landmark;
    stepper.state.set(landmark.state);
    const hasTime = (): boolean => stepper.work < endOfWork && (trail?.total ?? 0) < MOST_TICKS;
    const share = random.next();
    for (let left = MOST_STRETCHES_A_WALK ** random.next(); left > 0 && hasTime(); left--) {
      const choices = this.varied(stepper.inputs, trail?.choices, share);
      // Stretches of every size get about the same time in all.
      const most = Math.min(this.longestStretch, 1 / random.next());
      stepper.choose(choices);
      const before = trail;
      for (let ticks = 1; ticks <= most && hasTime(); ticks++) {
        const outcome = stepper.tick();
        if (outcome === "refused") break;
        trail = { choices, ticks, before, total: (before?.total ?? 0) + ticks };
        if (outcome === "goal") return { start, stretches: stretchesOf(trail) };
        const isNew = this.isNew(stepper.state);
        this.visit?.(stepper.state, choices, isNew);
        if (isNew) this.landmarks.push({ state: stepper.state.slice(), start, trail });
      }
    }
    return undefined;
  }

  private pickLandmark(): Landmark {
    const { landmarks, stepper, random } = this;
    if (landmarks.length > 0 && random.next() < 0.9) {
      // The newest are the likeliest to lead on.
      return landmarks.at(-Math.floor((landmarks.length + 1) ** random.next()))!;
    }
    const start = this.varied(this.startInputs, undefined, random.next());
    stepper.begin(start);
    this.visit?.(stepper.state, undefined, this.isNew(stepper.state));
    return { state: stepper.state.slice(), start };
  }

  /** The choices, with about this share of them made anew, and at least one. */
  private varied(inputs: readonly Term[], choices: Choices | undefined, share: number): Choices {
    const { random } = this;
    const pick = <T>(list: readonly T[]): T => list[Math.floor(random.next() * list.length)];
    const anew = (input: Term): number => {
      const { min, max } = input;
      return random.chance(0.9)
        ? pick(pick(this.telling.get(input)!))
        : Math.floor(random.between(min, max + 1));
    };
    const varied = new Map(choices);
    const sure = pick(inputs);
    for (const input of inputs)
      if (input === sure || random.next() < share) varied.set(input, anew(input));
    this.stepper.work += 20 * inputs.length;
    return varied;
  }

  private isNew(state: Int32Array): boolean {
    let isNew = false;
    for (let place = 0; place < state.length; place++) {
      const word = state[place];
      // Beyond 64, only the first three bits and their place count.
      const dropped = Math.abs(word) < 64 ? 0 : 29 - Math.clz32(Math.abs(word));
      const rough = (word >> dropped) << dropped;
      if (this.seen[place].has(rough)) continue;
      this.seen[place].add(rough);
      isNew = true;
    }
    return isNew;
  }
}

function stretchesOf(last: Trail): Stretch[] {
  const stretches: Stretch[] = [];
  for (let trail: Trail | undefined = last; trail; trail = trail.before) {
    stretches.push({ choices: trail.choices, ticks: trail.ticks });
  }
  return stretches.reverse();
}
