import { minus, over, plus, times } from "../../ir/arithmetic.js";
import { abs, binary, block, clamp, constant, exit } from "../../ir/build.js";
import { isConstant, load, not, or, slotIs, store, when } from "../../ir/build.js";
import type { Operand, Parts } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import { Result, Slot } from "../../runtime/abi.js";
import { LARGEST_DECIMAL, MILLIONTHS, wordOfDecimal } from "../decimal.js";
import { literalOf, type Value } from "../value.js";
import type { Lowering, NodeType, PortSpec } from "./node-type.js";
import { missedATick } from "./timed.js";

/** The three terms are worked out in thousandths of the output. */
const FINE = 1000;

/* These bounds keep every sum and product below in one word. */
const LARGEST_ERROR = 100_000;
const LARGEST_LIMIT = 10_000;
const LARGEST_TERM = 500_000_000;
const LONGEST_STEP_MS = 2500;

const GAIN: PortSpec = { direction: "in", gain: true, min: -LARGEST_DECIMAL, max: LARGEST_DECIMAL };
const AMOUNT: PortSpec = { direction: "in", type: "int", measure: "any" };

export const PID: NodeType = {
  kind: "action",
  yieldsName: true,
  ports: {
    error: AMOUNT,
    kp: GAIN,
    ki: { ...GAIN, default: 0 },
    kd: { ...GAIN, default: 0 },
    limit: { ...AMOUNT, default: 100, min: 0, max: LARGEST_LIMIT },
    output: { direction: "out", type: "int" },
  },

  lower({ inputs, outputs }, lowering) {
    const first: Parts[] = [];
    const kept = (value: Expr): Expr => {
      if (value.kind === "constant" || value.kind === "load") return value;
      const slot = lowering.state();
      first.push(store(slot, value));
      return load(slot);
    };
    const error = kept(within(lowering.input("error"), LARGEST_ERROR));
    const limit = kept(times(clamp(lowering.input("limit"), 0, LARGEST_LIMIT), FINE));
    const [kp, ki, kd] = ["kp", "ki", "kd"].map((port) => kept(gain(inputs.get(port)!, lowering)));

    const proportional = lowering.state();
    const [hasIntegral, hasDerivative] = [ki, kd].map((each) => !isConstant(each, 0));
    const loop = { error, limit, elapsed: lowering.state(), lowering };
    const derivative = hasDerivative ? derivativeTerm(kd, loop) : NO_TERM;
    const direct = withTerm(load(proportional), derivative);
    const integral = hasIntegral ? integralTerm(ki, direct, loop) : NO_TERM;

    const sum = within(withTerm(direct, integral), limit);
    // Division rounds towards zero, so the sum is raised above zero for it.
    const raised = over(plus(sum, limit, FINE / 2), FINE);
    return {
      tick: block(
        first,
        storeProduct(proportional, kp, error, FINE),
        (hasIntegral || hasDerivative) && keepTime([derivative, integral], loop),
        lowering.assign(outputs.get("output")!, minus(raised, over(limit, FINE))),
        exit(Result.Success),
      ),
    };
  },
};

interface Loop {
  readonly error: Expr;
  readonly limit: Expr;
  /** A slot with the milliseconds since the node's last tick. */
  readonly elapsed: number;
  readonly lowering: Lowering;
}

/** A term that has a memory. */
interface Term {
  readonly value: Expr;
  readonly reset: Parts;
  readonly advance: Parts;
}

const NO_TERM: Term = { value: constant(0), reset: [], advance: [] };

/** Starts the terms afresh after a tick without the node, and else moves them on in time. */
function keepTime(terms: readonly Term[], { elapsed, lowering }: Loop): Block {
  const [lastTick, lastMs] = [lowering.state(), lowering.state()];
  return block(
    store(elapsed, clamp(minus(load(Slot.Now), load(lastMs)), 0, LONGEST_STEP_MS)),
    when(
      or([slotIs(lastTick, "==", 0), missedATick(lastTick)]),
      terms.map(({ reset }) => reset),
      when(
        load(elapsed),
        terms.map(({ advance }) => advance),
      ),
    ),
    store(lastTick, load(Slot.Ticks)),
    store(lastMs, load(Slot.Now)),
  );
}

function derivativeTerm(kd: Expr, { error, elapsed, lowering }: Loop): Term {
  const [term, lastError] = [lowering.state(), lowering.state()];
  return {
    value: load(term),
    reset: [store(term, 0), store(lastError, error)],
    advance: [
      storeProduct(term, kd, minus(error, load(lastError)), load(elapsed)),
      store(lastError, error),
    ],
  };
}

/** It grows only until the output meets its limit, and not at all while the motors are held. */
function integralTerm(ki: Expr, direct: Expr, { error, limit, elapsed, lowering }: Loop): Term {
  // `crumbs` carries the millionths that have yet to make a thousandth.
  const [term, crumbs, rate] = [lowering.state(), lowering.state(), lowering.state()];
  const overStep = (part: "/" | "%"): Expr => times(binary(load(rate), part, FINE), load(elapsed));
  const grown = plus(load(term), overStep("/"), over(load(crumbs), FINE));
  const lowest = binary(minus(minus(0, limit), direct), "min", load(term));
  const highest = binary(minus(limit, direct), "max", load(term));
  return {
    value: load(term),
    reset: [store(term, 0), store(crumbs, 0)],
    advance: when(not(load(Slot.Held)), [
      storeProduct(rate, ki, error, FINE),
      store(crumbs, plus(binary(load(crumbs), "%", FINE), overStep("%"))),
      store(term, within(clamp(grown, lowest, highest), limit)),
    ]),
  };
}

/** A gain in millionths. */
function gain(value: Value, lowering: Lowering): Expr {
  const literal = literalOf(value);
  if (literal) return constant(wordOfDecimal(Number(literal.written))!);
  const word = lowering.value(value);
  if (value.type.settled === "decimal") return word;
  return times(within(word, LARGEST_DECIMAL), MILLIONTHS);
}

/**
 * Stores `factor * amount / divisor`, whose product may not fit a word. A result of over half of
 * `LARGEST_TERM` may be cut short, but is then still far beyond any limit.
 */
function storeProduct(slot: number, factor: Expr, amount: Expr, divisor: Operand): Block {
  const quotient = over(factor, divisor);
  // Over a step of a few ms it can be so large that no amount at all would fit beside it.
  const whole = typeof divisor === "number" ? quotient : within(quotient, LARGEST_TERM - 1);
  const rest = over(times(binary(factor, "%", divisor), load(slot)), divisor);
  return [
    store(slot, within(amount, over(LARGEST_TERM, plus(abs(whole), 1)))),
    store(slot, plus(times(whole, load(slot)), rest)),
  ];
}

function within(value: Operand, bound: Operand): Expr {
  return clamp(value, minus(0, bound), bound);
}

function withTerm(sum: Expr, term: Term): Expr {
  return term === NO_TERM ? sum : plus(sum, term.value);
}
