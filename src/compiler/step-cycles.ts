import { needsHelper } from "../backends/js/expressions.js";
import type { Emitted, Emitter } from "./emit.js";
import type { Block, Expr, Loop, Program, Routine, Statement } from "../ir/types.js";
import { blocksOf, callDepths, eachExpr, eachStatement, operandsOf } from "../ir/walk.js";
import { Call } from "../runtime/abi.js";

/** In cycles, as measured on the emulated RP2040. A leaf is priced as one that does little. */
interface Prices {
  /** What a tick takes besides the step. */
  readonly tick: number;
  /** Reading or writing a word of the pool. */
  readonly slot: number;
  /** A constant, an operator or a branch. */
  readonly operation: number;
  readonly call: number;
  readonly leaf: number;
  /** Any other request. */
  readonly request: number;
  /** In place of those two, for whoever knows what each call does. */
  readonly priceOf?: (call: number) => number;
  /** An operator that JavaScript gets from a function of ours. */
  readonly helper: number;
  /** Espruino reads the code that it skips too: this is for each expression in it. */
  readonly skipped: number;
}

const PRICES: Record<Emitter, Prices> = {
  js: {
    tick: 100_000,
    slot: 7000,
    operation: 1500,
    call: 10_000,
    leaf: 35_000,
    request: 35_000,
    helper: 30_000,
    skipped: 600,
  },
  thumb: {
    tick: 25_000,
    slot: 1,
    operation: 0,
    call: 0,
    leaf: 23_000,
    request: 2000,
    helper: 0,
    skipped: 0,
  },
};

const CYCLES_AN_INSTRUCTION = 1.25;

export interface LoopCycles {
  readonly loop: Loop;
  /** With every round run, each by its dearest way. */
  readonly most: number;
  /** What it cannot avoid once it has begun. */
  readonly least: number;
}

export interface StepCycles {
  /** For a whole tick, by the dearest way through the code, which the tree may never take. */
  readonly most: number;
  readonly loops: readonly LoopCycles[];
}

/** Estimates what one tick costs an RP2040. */
export function stepCycles(
  { main }: Program,
  emitter: Emitter,
  emitted: Emitted,
  known: Partial<Pick<Prices, "tick" | "priceOf">> = {},
): StepCycles {
  const prices = { ...PRICES[emitter], ...known };
  const [dearest, cheapest] = [new Tally(prices, "most"), new Tally(prices, "least")];
  const loops: LoopCycles[] = [];
  for (const routine of callDepths(main).keys()) {
    dearest.add(routine);
    cheapest.add(routine);
    eachStatement(routine.body, (loop) => {
      if (loop.kind !== "loop") return;
      loops.push({ loop, most: dearest.ofLoop(loop), least: cheapest.ofLoop(loop) });
    });
  }
  const machineCode = CYCLES_AN_INSTRUCTION * (emitted.worstInstructions ?? 0);
  return { most: prices.tick + dearest.ofRoutine(main) + machineCode, loops };
}

/** Adds up the dearest or the cheapest way through code. */
class Tally {
  private readonly routines = new Map<Routine, number>();
  private readonly pick: (...costs: number[]) => number;

  constructor(
    private readonly prices: Prices,
    private readonly way: "most" | "least",
  ) {
    this.pick = way === "most" ? Math.max : Math.min;
  }

  /** Those that it calls must have been added. */
  add(routine: Routine): void {
    this.routines.set(routine, this.ofBlock(routine.body, 0));
  }

  ofRoutine(routine: Routine): number {
    return this.routines.get(routine)!;
  }

  ofLoop({ times, body, runsOut }: Loop): number {
    const counting = 2 * this.prices.slot;
    const lastRound = counting + this.ofBlock(body, 0);
    if (this.way === "least" && !runsOut) return lastRound;
    // A round that another follows has not returned.
    const noWay = this.way === "most" ? -Infinity : Infinity;
    const fullRound = counting + this.ofBlock(body, 0, noWay);
    return lastRound + (Number.isFinite(fullRound) ? (times - 1) * fullRound : 0);
  }

  /** Falling off the end of the block costs `after`, and a return costs `onReturn`. */
  private ofBlock(body: Block, after: number, onReturn = 0): number {
    return body.reduceRight((rest, statement) => {
      if (statement.kind === "loop") {
        const mayEndHere = this.way === "least" && !statement.runsOut;
        return this.ofLoop(statement) + (mayEndHere ? Math.min(rest, onReturn) : rest);
      }
      const value = this.ofExpr(statement.value);
      if (statement.kind === "return") return value + onReturn;
      if (statement.kind === "run") return value + rest;
      if (statement.kind === "store") return value + this.prices.slot + rest;
      return value + this.ofBranches(statement, rest, onReturn);
    }, after);
  }

  private ofBranches(statement: Statement, rest: number, onReturn: number): number {
    const branches = blocksOf(statement);
    const skips = branches.map((branch) => this.prices.skipped * sizeOf(branch));
    const skipAll = skips.reduce((sum, skip) => sum + skip, this.prices.operation);
    return this.pick(
      ...branches.map((branch, i) => skipAll - skips[i] + this.ofBlock(branch, rest, onReturn)),
    );
  }

  private ofExpr(expr: Expr): number {
    const { slot, operation, call, leaf, request, helper } = this.prices;
    const operands = operandsOf(expr).map((operand) => this.ofExpr(operand));
    switch (expr.kind) {
      case "load":
        return slot;
      case "call":
        return call + this.ofRoutine(expr.routine);
      case "request":
        return this.prices.priceOf?.(expr.call) ?? (expr.call >= Call.FirstLeaf ? leaf : request);
      case "select":
        return operation + operands[0] + this.pick(operands[1], operands[2]);
      case "and":
      case "or":
        if (this.way === "least") return operation + operands[0];
    }
    return operands.reduce((sum, operand) => sum + operand, needsHelper(expr) ? helper : operation);
  }
}

function sizeOf(body: Block): number {
  let size = 0;
  eachStatement(body, () => size++);
  eachExpr(body, () => size++);
  return size;
}
