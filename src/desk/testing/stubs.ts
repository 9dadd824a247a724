import { UserError } from "../../base/errors.js";
import { inspect } from "../../base/inspect.js";
import { unknown } from "../../base/only-keys.js";
import { FAILURE, RUNNING, SUCCESS, type Leaf, type Status } from "../../runtime/leaf.js";
import { inTurn } from "./scripts.js";

type Values = Readonly<Record<string, unknown>>;

/** `true` is success and `false` is failure. */
type Verdict = Status | boolean | "success" | "failure" | "running";

export type StubResult = Verdict | { readonly result: Verdict; readonly outputs: Values };

/**
 * What a stubbed leaf gives: one result; a list with one for each call, of which the last stays;
 * or a function of the leaf's inputs.
 */
export type Stub = StubResult | readonly StubResult[] | ((inputs: Values) => StubResult);

const STATUSES = new Map<unknown, Status>([
  ...[SUCCESS, true, "success"].map((each) => [each, SUCCESS] as const),
  ...[FAILURE, false, "failure"].map((each) => [each, FAILURE] as const),
  ...[RUNNING, "running"].map((each) => [each, RUNNING] as const),
]);

export function isVerdict(value: unknown): boolean {
  return STATUSES.has(value);
}

interface Context {
  readonly inputs: Values;
  readonly outputs: Readonly<Record<string, (value: unknown) => void>>;
}

/** Stands between a tree and its leaves, so that a test can stub one at any time. */
export class Stubs {
  private readonly answers = new Map<string, (inputs: Values) => StubResult>();

  constructor(private readonly originals: ReadonlyMap<string, Leaf>) {}

  set(name: string, stub: Stub): void {
    if (!this.originals.has(name)) {
      const { message } = unknown("leaf", name, [...this.originals.keys()]);
      throw new UserError(`${message} To stub anything else, name it in desk()'s \`stubs\`.`);
    }
    this.answers.set(name, typeof stub === "function" ? stub : inTurn(stub, name));
  }

  /** A leaf that is stubbed by now has none of its own code run, not even `setup`. */
  leaves(): Map<string, Leaf> {
    return new Map([...this.originals].map(([name, leaf]) => [name, this.wrap(name, leaf)]));
  }

  private wrap(name: string, { setup, start, tick, test, end }: Leaf): Leaf {
    const isReal = (): boolean => !this.answers.has(name);
    const stubbedTest = (context: Context): boolean => {
      const status = this.answer(name, context);
      if (status === RUNNING) throw new UserError("a condition's stub cannot be running");
      return status === SUCCESS;
    };
    return {
      setup: isReal() ? setup : undefined,
      start: start && ((context) => isReal() && start(context)),
      end: end && ((context, outcome) => isReal() && end(context, outcome)),
      tick: tick && ((context) => (isReal() ? tick(context) : this.answer(name, context))),
      test: test && ((context) => (isReal() ? test(context) : stubbedTest(context))),
    };
  }

  private answer(name: string, context: Context): Status {
    const given = this.answers.get(name)!({ ...context.inputs });
    const { result, outputs = {} } = typeof given === "object" ? given : { result: given };
    for (const [port, value] of Object.entries(outputs)) {
      const ports = Object.keys(context.outputs);
      if (!ports.includes(port)) throw unknown("output port", port, ports);
      context.outputs[port](value);
    }
    const status = STATUSES.get(result);
    if (status) return status;
    throw new UserError(`a stub gives "success", "failure" or "running", not ${inspect(result)}`);
  }
}
