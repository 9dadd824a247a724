import type { Leaf, Outcome } from "../../runtime/leaf.js";
import { isLeafText, UNSEEN } from "./words.js";

interface Context {
  readonly inputs: Record<string, unknown>;
  readonly outputs: Record<string, (value: unknown) => void>;
}

type Phase = (context: Context, outcome?: Outcome) => unknown;
type Phases = Partial<Record<"start" | "tick" | "test" | "end", Phase>>;

/**
 * Runs a project's own leaves in a replay. From the moment that one needs something which only the
 * board had, its stand-in gives the recorded answers in its place.
 */
export class RealLeaves {
  readonly leaves: ReadonlyMap<string, Leaf>;
  /** Those that have given way to their stand-ins, and why. */
  readonly recorded = new Map<string, string>();
  private readonly called = new Set<string>();
  /** The uses, by their contexts, whose `start` has run and whose run has not ended. */
  private readonly started = new WeakSet<Context>();

  constructor(
    private readonly originals: ReadonlyMap<string, Leaf>,
    standIns: ReadonlyMap<string, Leaf>,
    private readonly now: () => number,
  ) {
    this.leaves = new Map(
      [...originals].map(([name, leaf]) => [name, this.guarded(name, leaf, standIns.get(name)!)]),
    );
  }

  /** The leaves that have been called, and have needed no stand-in. */
  get ran(): string[] {
    return [...this.called].filter((name) => !this.recorded.has(name));
  }

  /** Whether one of those may remember something from before the recording. */
  get haveMemory(): boolean {
    return this.ran.some((name) => {
      const { setup, inputs = {} } = this.originals.get(name)!;
      return setup !== undefined || Object.values(inputs).some(({ type }) => type === "ref");
    });
  }

  private guarded(name: string, leaf: Leaf, standIn: Leaf): Leaf {
    const real = leaf as Phases;
    const robot = new Proxy(
      {},
      {
        get: (_, member) =>
          member === "now" ? this.now : this.giveWay(name, `it uses \`robot.${String(member)}\``),
      },
    );
    const call = (phase: keyof Phases, context: Context, outcome?: Outcome): unknown => {
      const [unseen] = Object.entries(context.inputs).filter(
        ([, value]) => value === UNSEEN || isLeafText(value),
      );
      if (unseen) this.giveWay(name, `the value of its \`${unseen[0]}\` stayed on the board`);
      const given = { ...context, robot };
      if (phase === "tick" && real.start && !this.started.has(context)) {
        // The recording began in the middle of its run, and has what `start` wrote.
        const outputs = Object.keys(context.outputs).map((port) => [port, () => undefined]);
        real.start({ ...given, outputs: Object.fromEntries(outputs) });
      }
      if (phase === "end") this.started.delete(context);
      else this.started.add(context);
      this.called.add(name);
      return real[phase]!(given, outcome);
    };
    const phases = (["start", "tick", "test", "end"] as const)
      .filter((phase) => real[phase])
      .map((phase): [string, Phase] => [
        phase,
        (context, outcome) => {
          const result = this.attempt(name, () => call(phase, context, outcome));
          return this.recorded.has(name) ? (standIn as Phases)[phase]!(context, outcome) : result;
        },
      ]);
    const setup = leaf.setup && (() => this.attempt(name, () => leaf.setup!(robot as never)));
    return { ...leaf, ...Object.fromEntries(phases), setup };
  }

  /** Gives nothing if the leaf has had to give way, now or before. Any other error is its own. */
  private attempt(name: string, work: () => unknown): unknown {
    if (this.recorded.has(name)) return undefined;
    const { random } = Math;
    const { Date } = globalThis;
    const readClock = (): never => this.giveWay(name, "it reads the clock by `Date`");
    Math.random = () => this.giveWay(name, "it draws random numbers");
    globalThis.Date = new Proxy(Date, { get: readClock, apply: readClock, construct: readClock });
    try {
      return work();
    } catch (error) {
      const { name: kind, message } = (error ?? {}) as Partial<Error>;
      if (this.recorded.has(name)) return undefined;
      if (kind !== "ReferenceError") throw error;
      return void this.recorded.set(name, `at the desk, ${message}`);
    } finally {
      Math.random = random;
      globalThis.Date = Date;
    }
  }

  /** The note is made first, as the leaf may catch the error. */
  private giveWay(name: string, why: string): never {
    if (!this.recorded.has(name)) this.recorded.set(name, why);
    throw new Error(why);
  }
}
