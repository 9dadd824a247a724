import { dequal } from "dequal";
import { FAILURE, RUNNING, SUCCESS, type Leaf, type Status } from "../../runtime/leaf.js";
import type { LeafCall, Plain, Tick, Values } from "./format.js";

interface Context {
  inputs: Values;
  outputs: Record<string, (value: Plain) => void>;
  drive?: (left: number, right: number) => void;
}

const STATUSES = { success: SUCCESS, failure: FAILURE, running: RUNNING } as const;

/**
 * Stands in for a project's leaves, giving the answers that they gave on the robot. The leaves
 * themselves may read hardware, and their state stayed on the board.
 */
export class RecordedLeaves {
  readonly leaves: ReadonlyMap<string, Leaf>;
  /** The first thing that the tree asked in this tick to which the recording has no answer. */
  unanswered?: string;
  private tick?: Tick;
  private waiting: LeafCall[] = [];
  private readonly lastAnswers = new Map<string, LeafCall>();

  constructor(originals: ReadonlyMap<string, Leaf>) {
    this.leaves = new Map([...originals].map(([name, leaf]) => [name, this.standIn(name, leaf)]));
  }

  /** Calls in `tick` that lack their `given` are told it, which completes them for a recording. */
  answerFrom(tick: Tick | undefined): void {
    this.tick = tick;
    this.waiting = [...(tick?.leaves ?? [])];
    this.unanswered = undefined;
  }

  private standIn(name: string, leaf: Leaf): Leaf {
    const { inputs, outputs, drives } = leaf;
    const answer = (call: LeafCall["call"]) => (context: Context) =>
      this.answer(name, leaf, call, context);
    if (!leaf.test) {
      const [start, end] = [leaf.start && answer("start"), leaf.end && answer("end")];
      return { inputs, outputs, drives, start, tick: answer("tick"), end };
    }
    return { inputs, outputs, test: (context: Context) => answer("tick")(context) === SUCCESS };
  }

  private answer(name: string, leaf: Leaf, call: LeafCall["call"], context: Context): Status {
    if (!this.tick) return RUNNING;
    const place = this.waiting.findIndex((each) => each.leaf === name && each.call === call);
    const recorded = place < 0 ? undefined : this.waiting.splice(place, 1)[0];
    if (this.tick.fault && (!recorded || (call === "tick" && !recorded.result))) {
      throw new Error(this.tick.fault.message);
    }
    if (recorded && call !== "end") this.compareInputs(recorded, leaf, context);
    if (call === "tick") {
      if (recorded) this.lastAnswers.set(name, recorded);
      else this.unanswered ??= `The tree runs the leaf ${name}, which the robot did not run.`;
    }

    const answer = recorded ?? (call === "tick" ? this.lastAnswers.get(name) : undefined);
    for (const [port, value] of Object.entries(answer?.wrote ?? {})) {
      if (Object.hasOwn(context.outputs, port)) context.outputs[port](value);
    }
    if (answer?.drive) context.drive?.(...answer.drive);
    return STATUSES[answer?.result ?? "running"];
  }

  private compareInputs(recorded: LeafCall, leaf: Leaf, { inputs }: Context): void {
    const seen = Object.entries(inputs).filter(
      ([port, value]) => leaf.inputs![port].type !== "ref" && value !== undefined,
    );
    if (seen.length === 0) return;
    const given = Object.fromEntries(seen);
    recorded.given ??= given;
    if (dequal(given, recorded.given)) return;
    this.unanswered ??= `The tree gives the leaf ${recorded.leaf} ${listValues(given)}, where the robot gave it ${listValues(recorded.given)}.`;
  }
}

export function listValues(values: Values): string {
  return Object.entries(values)
    .map(([name, value]) => `${name} ${JSON.stringify(value)}`)
    .join(", ");
}
