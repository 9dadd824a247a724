import { apply, Op } from "../terms/arithmetic.js";
import { MOST_TICKS, termsOf, type Choices, type Run, type System } from "./system.js";
import { partsOf, valuation, type Term } from "../terms/terms.js";

/** Runs a system on words, a great many times over. A tick's results last until the next. */
export class Stepper {
  /** In the system's order. */
  readonly state: Int32Array;
  /** How many operations it has worked out, as a measure of time that is the same on every machine. */
  work = 0;
  readonly inputs: readonly Term[];
  private readonly places: Map<Term, number>;
  private readonly cells: Int32Array;
  /** For each operation: what it is, and the cells of its result and of three operands. */
  private readonly code: Int32Array;
  private readonly nows: number[];
  private readonly nexts: number[];
  private readonly allowed: number;
  private readonly goal: number;

  constructor(
    readonly system: System,
    shown: readonly Term[] = [],
  ) {
    const { states } = system;
    const parts = partsOf([...termsOf(system), ...states.map(({ now }) => now), ...shown]);
    this.places = new Map(parts.map((term, place) => [term, place]));
    const placeOf = (term?: Term): number => (term ? this.places.get(term)! : 0);
    this.cells = Int32Array.from(parts, ({ usual, min }) => usual ?? min);
    this.code = Int32Array.from(
      parts.flatMap((term) => {
        const [a, b, c] = term.operands;
        return a ? [term.op, ...[term, a, b, c].map(placeOf)] : [];
      }),
    );
    this.nows = states.map(({ now }) => placeOf(now));
    this.nexts = states.map(({ next }) => placeOf(next));
    [this.allowed, this.goal] = [system.allowed, system.goal].map(placeOf);
    this.state = new Int32Array(states.length);
    const own = new Set(states.map(({ now }) => now));
    this.inputs = parts.filter((term) => term.op === Op.Variable && !own.has(term));
  }

  begin(choices: Choices): void {
    const value = valuation((term) => choices.get(term));
    this.state.set(this.system.states.map(({ first }) => value(first)));
    this.work += 100 * this.state.length;
  }

  choose(choices: Choices): void {
    for (const input of this.inputs)
      this.cells[this.places.get(input)!] = choices.get(input) ?? input.usual!;
    this.work += 10 * this.inputs.length;
  }

  /** A tick that is not allowed leaves the state as it was. */
  tick(): "refused" | "goal" | "passed" {
    const { cells, code, state, nows, nexts } = this;
    for (let i = 0; i < nows.length; i++) cells[nows[i]] = state[i];
    for (let at = 0; at < code.length; at += 5) {
      cells[code[at + 1]] = apply(
        code[at],
        cells[code[at + 2]],
        cells[code[at + 3]],
        cells[code[at + 4]],
      );
    }
    this.work += 10 + code.length / 5;
    if (!cells[this.allowed]) return "refused";
    for (let i = 0; i < nexts.length; i++) state[i] = cells[nexts[i]];
    return cells[this.goal] ? "goal" : "passed";
  }

  value(term: Term): number {
    return this.cells[this.places.get(term)!];
  }

  /** The run up to its first tick that meets the goal, if it has one. */
  upToGoal({ start, stretches }: Run): Run | undefined {
    this.begin(start);
    let left = MOST_TICKS;
    for (const [place, { choices, ticks: most }] of stretches.entries()) {
      this.choose(choices);
      for (let ticks = 1; ticks <= most; ticks++) {
        const outcome = this.tick();
        if (outcome === "refused" || --left < 0) return undefined;
        if (outcome === "goal")
          return { start, stretches: [...stretches.slice(0, place), { choices, ticks }] };
      }
    }
    return undefined;
  }
}
