import { alwaysReturns, binary, isComparison, load, OPPOSITE } from "../../ir/build.js";
import type { Block, Comparison, Expr, MachineOperation } from "../../ir/types.js";
import type { Routine, Statement } from "../../ir/types.js";
import { Assembler, Label } from "./assembler.js";
import * as arm from "./instructions.js";
import { Condition, LR, PC, R0, R1, R2, type Register } from "./instructions.js";
import { applySign, BASES, writeDivide } from "./support.js";

const CONDITIONS: Record<Comparison, Condition> = {
  "<": Condition.Less,
  "<=": Condition.LessOrEqual,
  ">": Condition.Greater,
  ">=": Condition.GreaterOrEqual,
  "==": Condition.Equal,
  "!=": Condition.NotEqual,
};

/** Operators that are one instruction on R0 and R1. */
const SIMPLE = {
  "+": arm.adds(R0, R0, R1),
  "-": arm.subs(R0, R0, R1),
  "*": arm.muls(R0, R1),
  "&": arm.ands(R0, R1),
  "|": arm.orrs(R0, R1),
  "^": arm.eors(R0, R1),
};

const EITHER_WAY_ROUND = ["+", "*", "&", "|", "^", "min", "max"];
const WITH_BYTE = { "+": arm.addsByte, "-": arm.subsByte };
const SHIFTS = { "<<": arm.lsls, ">>>": arm.lsrs };

/** Values are worked out in R0, with R1 for a second operand and R2 for a far store's offset. */
export class ThumbWriter {
  readonly asm = new Assembler();
  /** Where requests go. Whoever makes them must place it. */
  readonly request = new Label();
  private readonly labels = new Map<Routine, Label>();
  private divide?: Label;
  /** The instruction that returns from the routine that is being written. */
  private leave = 0;
  /** What is known of R0, for as long as the assembler has so many items. */
  private known: { items: number; equals?: readonly Expr[]; setFlags?: boolean } = { items: 0 };

  labelOf(routine: Routine): Label {
    if (!this.labels.has(routine)) this.labels.set(routine, new Label());
    return this.labels.get(routine)!;
  }

  /** It keeps the `saved` registers on the stack. */
  routine(routine: Routine, saved: readonly Register[], prologue?: () => void): void {
    this.asm.place(this.labelOf(routine));
    this.asm.code(arm.push(...saved, LR));
    this.leave = arm.pop(...saved, PC);
    prologue?.();
    this.block(routine.body);
    if (!alwaysReturns(routine.body)) this.asm.returnWith(this.leave);
  }

  /** Writes what the routines have turned out to need. */
  finish(): void {
    if (this.divide) writeDivide(this.asm, this.divide);
  }

  store(slot: number, register: Register = R0): void {
    this.access(register, slot, arm.str, arm.strIndexed, R2);
  }

  protected machine({ operation }: MachineOperation): void {
    throw new Error(`Only a library can \`${operation}\`.`);
  }

  private block(body: Block): void {
    for (const statement of body) this.statement(statement);
  }

  private statement(statement: Statement): void {
    const { asm } = this;
    switch (statement.kind) {
      case "store":
        this.evaluate(statement.value);
        this.store(statement.slot);
        return this.note({ equals: [load(statement.slot), statement.value] });
      case "run":
        return this.evaluate(statement.value);
      case "return":
        this.evaluate(statement.value);
        return asm.returnWith(this.leave);
      case "if": {
        const skip = (label: Label): void => this.branch(statement.value, false, label);
        return this.firstOf([{ skip, body: statement.then }], statement.otherwise);
      }
      case "match": {
        this.evaluate(statement.value);
        const arms = statement.cases.map(({ values, body }) => ({
          skip: (label: Label) => this.branchUnlessAmong(values, label),
          body,
        }));
        return this.firstOf(arms, statement.otherwise);
      }
      case "loop": {
        const { times, counter, body } = statement;
        asm.code(...arm.loadConstant(R0, times));
        this.store(counter);
        const round = (): void => {
          this.block(body);
          this.statement({ kind: "store", slot: counter, value: binary(load(counter), "-", 1) });
          asm.code(arm.cmpByte(R0, 0));
        };
        return asm.loop(times, round, Condition.NotEqual);
      }
    }
  }

  /** Runs the first arm that does not skip itself. */
  private firstOf(arms: { skip(to: Label): void; body: Block }[], otherwise: Block): void {
    const end = new Label();
    arms.forEach(({ skip, body }, index) => {
      const next = new Label();
      skip(next);
      this.block(body);
      const moreFollows = index < arms.length - 1 || otherwise.length > 0;
      if (moreFollows && !alwaysReturns(body)) this.asm.jump(end);
      this.asm.place(next);
    });
    this.block(otherwise);
    this.asm.place(end);
  }

  private branchUnlessAmong(values: readonly number[], label: Label): void {
    const found = new Label();
    values.forEach((value, index) => {
      if (isByte(value)) this.asm.code(arm.cmpByte(R0, value));
      else this.asm.code(...arm.loadConstant(R1, value), arm.cmp(R0, R1));
      if (index < values.length - 1) this.asm.jump(found, Condition.Equal);
      else this.asm.jump(label, Condition.NotEqual);
    });
    this.asm.place(found);
  }

  /** Jumps to the label if the expression's truth is `truth`. */
  private branch(expr: Expr, truth: boolean, label: Label): void {
    const { asm } = this;
    if (expr.kind === "not") return this.branch(expr.operand, !truth, label);
    if (expr.kind === "and" || expr.kind === "or") {
      const deciding = expr.kind === "or";
      const past = new Label();
      for (const operand of expr.operands.slice(0, -1)) {
        this.branch(operand, deciding, deciding === truth ? label : past);
      }
      this.branch(expr.operands.at(-1)!, truth, label);
      return asm.place(past);
    }
    if (expr.kind === "binary" && isComparison(expr.operator)) {
      const byte = asByte(expr.right);
      if (byte === undefined) this.evaluateBoth(expr.left, expr.right);
      else this.evaluate(expr.left);
      asm.code(byte === undefined ? arm.cmp(R0, R1) : arm.cmpByte(R0, byte));
      return asm.jump(label, CONDITIONS[truth ? expr.operator : OPPOSITE[expr.operator]]);
    }
    this.branchOnValue(expr, truth, label);
  }

  /** The same, and leaves the expression's value in R0. */
  private branchOnValue(expr: Expr, truth: boolean, label: Label): void {
    this.evaluate(expr);
    if (!this.stillKnown.setFlags) this.asm.code(arm.cmpByte(R0, 0));
    this.asm.jump(label, truth ? Condition.NotEqual : Condition.Equal);
  }

  protected evaluate(expr: Expr): void {
    const { asm } = this;
    switch (expr.kind) {
      case "constant":
      case "load":
        if (this.stillKnown.equals?.some((held) => isSame(held, expr))) return;
        return this.fetch(R0, expr);
      case "binary":
        return this.binary(expr);
      case "shift":
        this.evaluate(expr.operand);
        asm.code(SHIFTS[expr.operator](R0, R0, expr.bits));
        return this.note({ setFlags: true });
      case "not":
      case "and":
      case "or":
        return this.logic(expr);
      case "abs":
        this.evaluate(expr.operand);
        return asm.code(arm.asrs(R1, R0, 31), ...applySign(R0, R1));
      case "select":
        return this.statement({
          kind: "if",
          value: expr.test,
          then: [{ kind: "run", value: expr.then }],
          otherwise: [{ kind: "run", value: expr.otherwise }],
        });
      case "call":
        return asm.call(this.labelOf(expr.routine));
      case "machine":
        return this.machine(expr);
      case "request":
        asm.code(...arm.loadConstant(R0, expr.call));
        return asm.call(this.request);
      case "trace":
        return this.evaluate(expr.operand);
    }
  }

  /** Works out logic by branching: to a shared 0 or 1, or past both with an operand's own value. */
  private logic(expr: Expr): void {
    const { asm } = this;
    const [one, zero, end] = [new Label(), new Label(), new Label()];

    const leaveIfTrue = (part: Expr): void => {
      if (part.kind === "or") return part.operands.forEach(leaveIfTrue);
      if (isTruth(part)) return this.branch(part, true, one);
      if (part.kind !== "and") return this.branchOnValue(part, true, end);
      const next = new Label();
      for (const operand of part.operands.slice(0, -1)) this.branch(operand, false, next);
      leaveIfTrue(part.operands.at(-1)!);
      asm.place(next);
    };

    let last = expr;
    while (last.kind === "and" || last.kind === "or") {
      for (const operand of last.operands.slice(0, -1)) {
        if (last.kind === "or") leaveIfTrue(operand);
        else this.branch(operand, false, zero);
      }
      last = last.operands.at(-1)!;
    }
    if (isTruth(last)) this.branch(last, false, zero);
    else {
      this.evaluate(last);
      asm.jump(end);
    }
    asm.place(one);
    asm.code(arm.movsByte(R0, 1));
    asm.jump(end);
    asm.place(zero);
    asm.code(arm.movsByte(R0, 0));
    asm.place(end);
  }

  private binary(expr: Expr & { kind: "binary" }): void {
    const { asm } = this;
    const { operator, left, right } = expr;
    if (isComparison(operator)) return this.logic(expr);
    const byte = asByte(right);
    if (byte !== undefined && (operator === "+" || operator === "-")) {
      this.evaluate(left);
      return asm.code(WITH_BYTE[operator](R0, byte));
    }
    this.evaluateBoth(left, right, EITHER_WAY_ROUND.includes(operator));
    if (operator === "/" || operator === "%") {
      asm.call((this.divide ??= new Label()));
      if (operator === "%") asm.code(arm.mov(R0, R1));
    } else if (operator === "min" || operator === "max") {
      const keep = new Label();
      asm.code(arm.cmp(R0, R1));
      asm.jump(keep, operator === "min" ? Condition.Less : Condition.Greater);
      asm.code(arm.mov(R0, R1));
      asm.place(keep);
    } else {
      asm.code(SIMPLE[operator]);
      this.note({ setFlags: true });
    }
  }

  /** Into R0 and R1. */
  protected evaluateBoth(left: Expr, right: Expr, maySwap = false): void {
    this.evaluate(left);
    if (this.canFetch(right)) return this.fetch(R1, right);
    this.asm.code(arm.push(R0));
    this.evaluate(right);
    this.asm.code(...(maySwap ? [arm.pop(R1)] : [arm.mov(R1, R0), arm.pop(R0)]));
  }

  /** Whether it can be worked out in one register. */
  protected canFetch(expr: Expr): boolean {
    if (expr.kind === "shift") return this.canFetch(expr.operand);
    if (expr.kind !== "binary") return expr.kind === "constant" || expr.kind === "load";
    return (
      expr.operator in WITH_BYTE && asByte(expr.right) !== undefined && this.canFetch(expr.left)
    );
  }

  protected fetch(register: Register, expr: Expr): void {
    const { asm } = this;
    if (expr.kind === "constant") asm.code(...arm.loadConstant(register, expr.value));
    if (expr.kind === "load") this.access(register, expr.slot, arm.ldr, arm.ldrIndexed, register);
    if (expr.kind === "shift") {
      this.fetch(register, expr.operand);
      asm.code(SHIFTS[expr.operator](register, register, expr.bits));
    }
    if (expr.kind === "binary") {
      this.fetch(register, expr.left);
      asm.code(WITH_BYTE[expr.operator as "+" | "-"](register, asByte(expr.right)!));
    }
  }

  private note(facts: Omit<typeof this.known, "items">): void {
    this.known = { ...facts, items: this.asm.items.length };
  }

  private get stillKnown(): Partial<typeof this.known> {
    return this.known.items === this.asm.items.length ? this.known : {};
  }

  private access(
    register: Register,
    slot: number,
    near: typeof arm.ldr,
    far: typeof arm.ldr,
    spare: Register,
  ): void {
    const base = BASES[Math.floor(slot / arm.WORDS_IN_REACH)] as Register | undefined;
    if (base !== undefined) this.asm.code(near(register, base, slot % arm.WORDS_IN_REACH));
    else this.asm.code(...arm.loadConstant(spare, 4 * slot), far(register, BASES[0], spare));
  }
}

function isSame(a: Expr, b: Expr): boolean {
  if (a.kind === "load") return b.kind === "load" && a.slot === b.slot;
  return a.kind === "constant" && b.kind === "constant" && a.value === b.value;
}

function isByte(value: number): boolean {
  return value >= 0 && value <= arm.MAX_IMMEDIATE;
}

function asByte(expr: Expr): number | undefined {
  return expr.kind === "constant" && isByte(expr.value) ? expr.value : undefined;
}

/** Whether it is 0 or 1, whatever its operands are. */
function isTruth(expr: Expr): boolean {
  return expr.kind === "not" || (expr.kind === "binary" && isComparison(expr.operator));
}
