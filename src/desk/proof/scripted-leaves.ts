import type { CompiledTree } from "../../compiler/compile.js";
import type { ScriptedCall } from "../../prover/script.js";
import type { Phase } from "../../runtime/abi.js";
import { Answer } from "../../runtime/abi.js";
import { FAILURE, RUNNING, SUCCESS, type Leaf } from "../../runtime/leaf.js";
import type { LeafCall } from "../recording/format.js";
import { valueOfWord } from "../recording/words.js";

interface Context {
  readonly outputs: Record<string, (value: unknown) => void>;
  readonly drive?: (left: unknown, right: unknown) => void;
}

const PHASES: readonly LeafCall["call"][] = ["start", "tick", "end"];

const ANSWERS = new Map<number, [result: LeafCall["result"], returned: unknown]>([
  [Answer.False, ["failure", false]],
  [Answer.True, ["success", true]],
  [Answer.Failure, ["failure", FAILURE]],
  [Answer.Success, ["success", SUCCESS]],
  [Answer.Running, ["running", RUNNING]],
]);

/** Stands in for a project's leaves, and does what a script says that they do. */
export class ScriptedLeaves {
  readonly leaves: ReadonlyMap<string, Leaf>;
  /** The tree called a leaf that the script did not have next. */
  hasStrayed = false;
  private waiting: ScriptedCall[] = [];
  private made: LeafCall[] = [];

  constructor(private readonly compiled: CompiledTree) {
    this.leaves = new Map(
      [...compiled.shape.leaves].map(([name, leaf]) => [name, this.standIn(name, leaf)]),
    );
  }

  /** Has these calls answered while `step` runs, and gives them as a recording has them. */
  during(calls: readonly ScriptedCall[], step: () => void): LeafCall[] {
    this.waiting = [...calls];
    this.made = [];
    step();
    return this.made;
  }

  private standIn(name: string, { start, end, test }: Leaf): Leaf {
    const [onStart, onTick, onEnd] = PHASES.map(
      (_, phase) => (context: Context) => this.answer(name, phase, context) as never,
    );
    return test ? { test: onTick } : { start: start && onStart, tick: onTick, end: end && onEnd };
  }

  private answer(leaf: string, phase: Phase, { outputs, drive }: Context): unknown {
    const call = this.waiting.shift();
    this.hasStrayed ||= call?.leaf !== leaf || call.phase !== phase;
    if (!call || call.throws) throw new Error("the leaf threw an error");

    const wrote: LeafCall["wrote"] = {};
    for (const [{ name, type }, words] of call.ports) {
      if (words === "nonsense") outputs[name](undefined);
      else outputs[name]((wrote[name] = valueOfWord(words[0], type, this.compiled.map.texts)));
    }
    const speeds = call.drive === "nonsense" ? undefined : (call.drive as LeafCall["drive"]);
    if (call.drive) drive!(speeds?.[0], speeds?.[1]);
    const [result, returned] = ANSWERS.get(call.answer) ?? [];
    // To a replay, a call that is missing from a tick with a fault is the one that failed.
    if (![...call.ports.values(), call.drive].includes("nonsense")) {
      this.made.push({
        leaf,
        call: PHASES[phase],
        result,
        wrote: call.ports.size ? wrote : undefined,
        drive: speeds,
      });
    }
    return returned;
  }
}
