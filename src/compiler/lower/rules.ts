import { Result, Slot } from "../../runtime/abi.js";
import { and, binary, block, exit, increase, load, not, run } from "../../ir/build.js";
import { store, toExpr, when, type Operand, type Parts } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { CheckedRule, CheckedRules } from "../checked.js";
import type { CheckedNode } from "../nodes/node-type.js";
import type { MappedRule } from "../tree-map.js";
import type { Value, Variable } from "../value.js";
import { mayRun, on, type Code } from "./code.js";
import type { Slots } from "./slots.js";

/** What traced code tells the desk besides nodes' results, whose tags are the nodes' numbers. */
export const enum Told {
  /** A motor request follows, from the node of this number. */
  Asker = -1,
  Speed = -2,
  /** The rule of this number is broken. The two speeds, its facts and the time waited follow. */
  Broken = -3,
  Fact = -4,
  /** The assumption of this number does not hold. */
  Unmet = -5,
}

/** What the prover must know of a tick and no slot keeps, as it stands when the rules are looked at. */
export interface Probes {
  readonly assumptions: readonly Expr[];
  /** For each rule that is a `whenever`. */
  readonly triggers: readonly (Expr | undefined)[];
}

export interface LoweredRules {
  /** For each tick, before the tree. */
  readonly prepare: Block;
  /** After the tree. If a `never` or an `always` is broken, it leaves no request for the motors. */
  readonly judge: Block;
  readonly mapped: readonly MappedRule[];
  readonly probes: Probes;
}

/** The one meaning of rules, for the board, the desk and the prover. */
export class Rules {
  constructor(
    private readonly checked: CheckedRules,
    private readonly slots: Slots,
    private readonly isTraced: boolean,
  ) {}

  /** Has a node keep the truth that `running` reads, if a rule asks for that. */
  watch(node: CheckedNode, code: Code): Code {
    const flag = this.checked.watched.get(node);
    if (!flag || !mayRun(code)) return code;
    const slot = this.slotOf(flag);
    return {
      tick: on(code, { running: [store(slot, 1), exit(Result.Running)] }),
      halt: block(code.halt, store(slot, 0)),
      outcomes: code.outcomes,
    };
  }

  /** Lets the desk name the node whose request broke a rule. */
  noteRequest(node: number, speeds: readonly Operand[]): Parts {
    return (
      this.checked.stated.length > 0 && [
        this.tell(Told.Asker, node),
        speeds.map((speed) => this.tell(Told.Speed, speed)),
      ]
    );
  }

  /** `read` lowers a value in which the motors are this tick's request. */
  lower(read: (value: Value) => Expr, elapsed: Expr, tickMs: number): LoweredRules {
    const { stated, watched, tickLength } = this.checked;
    const assumptions = this.checked.assumptions.map(({ condition }) => read(condition));
    const counts = stated.map(() => this.slots.newState());
    const wheels = [Slot.WantLeft, Slot.WantRight];

    const report = (index: number, waited: Operand = 0): Parts => [
      increase(counts[index]),
      this.tell(Told.Broken, index),
      [...wheels.map(load), ...[...stated[index].facts.values()].map(read), waited].map((fact) =>
        this.tell(Told.Fact, fact),
      ),
    ];
    // Every rule must see the request, so only one that is alone may take it away at once.
    const needsFlag = stated.length > 1 && stated.some(({ wait }) => !wait);
    const mustHold = needsFlag ? this.slots.newState() : undefined;
    const hold = wheels.map((slot) => store(slot, 0));
    const judgements = stated.map((rule, index) => {
      const condition = read(rule.condition);
      if (rule.wait) {
        const ms = rule.wait.ms - (rule.wait.ms % tickMs);
        return this.awaited(read(rule.wait.trigger), condition, ms, (waited) =>
          report(index, waited),
        );
      }
      const isBroken = rule.kind === "never" ? condition : not(condition);
      return when(isBroken, [report(index), mustHold === undefined ? hold : store(mustHold, 1)]);
    });

    return {
      prepare: block(
        tickLength && store(this.slotOf(tickLength), elapsed),
        [...watched.values()].map((flag) => store(this.slotOf(flag), 0)),
      ),
      judge: block(
        this.isTraced &&
          assumptions.map((holds, index) => when(not(holds), this.tell(Told.Unmet, index))),
        judgements,
        mustHold !== undefined && when(load(mustHold), [hold, store(mustHold, 0)]),
      ),
      mapped: stated.map((rule, index) => mapRule(rule, counts[index])),
      probes: { assumptions, triggers: stated.map(({ wait }) => wait && read(wait.trigger)) },
    };
  }

  /** The time counts from the first trigger that has had no answer yet. */
  private awaited(
    trigger: Expr,
    answer: Expr,
    ms: number,
    report: (waited: Operand) => Parts,
  ): Block {
    if (ms === 0) return when(and([trigger, not(answer)]), report(0));
    const [isWaiting, since] = [this.slots.newState(), this.slots.newState()];
    const waited = binary(load(Slot.Now), "-", load(since));
    return when(
      answer,
      store(isWaiting, 0),
      when(
        load(isWaiting),
        when(binary(waited, ">=", ms), [report(waited), store(isWaiting, 0)]),
        when(trigger, [store(isWaiting, 1), store(since, load(Slot.Now))]),
      ),
    );
  }

  private tell(tag: Told, operand: Operand): Parts {
    return this.isTraced && run({ kind: "trace", tag, operand: toExpr(operand) });
  }

  private slotOf(variable: Variable): number {
    return this.slots.homes.get(variable)!.slot;
  }
}

function mapRule(
  { kind, name, text, span, facts, readsMotors, wait }: CheckedRule,
  count: number,
): MappedRule {
  const named = [...facts].map(([name, { type }]) => ({ name, type: type.settled }));
  return { kind, name, text, span, count, facts: named, readsMotors, trigger: wait?.text };
}
