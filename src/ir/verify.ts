import { alwaysReturns, isConstant } from "./build.js";
import { printPlace } from "./print.js";
import type { Block, Expr, Library, MachineOperation } from "./types.js";
import type { Program, Routine, Statement } from "./types.js";
import { callDepths } from "./walk.js";

/** docs/ir.md states each of these. */
export type Rule =
  | "word"
  | "slot"
  | "shift"
  | "empty"
  | "loop"
  | "request"
  | "right-side"
  | "recursion"
  | "result"
  | "main"
  | "steady"
  | "scratch"
  | "trace"
  | "machine";

/** A fault in whatever made the IR, and never in a user's tree. */
class IrError extends Error {
  constructor(
    readonly rule: Rule,
    problem: string,
    place: string,
  ) {
    super(`The IR breaks its rule "${rule}": ${problem}.\n  in ${place}`);
  }
}

/** Throws an `IrError` for the first rule that is broken. Every backend agrees on what passes. */
export function verify(program: Program, { traced = false } = {}): void {
  new Verifier(program, traced ? "desk" : "board").verify();
}

export function verifyLibrary({ entries, words }: Library): void {
  const refuse = (rule: Rule, problem: string): never => {
    throw new IrError(rule, problem, "the declarations");
  };
  const writers: Writers = new Map();
  for (const main of entries) {
    const { argumentSlots } = main;
    if (argumentSlots.length > MOST_ENTRY_ARGUMENTS) {
      refuse("machine", "an entry has too many arguments");
    }
    if (new Set(argumentSlots).size < argumentSlots.length) {
      refuse("machine", "two of an entry's arguments share a slot");
    }
    const steadySlots = new Set<number>();
    const program = { main, words, argumentSlot: 0, steadySlots, scratchSlots: [] };
    new Verifier(program, "library", writers).verify(argumentSlots);
    const reached = callDepths(main);
    if (entries.some((other) => other !== main && reached.has(other))) {
      refuse("machine", "an entry is called as a routine");
    }
  }
  for (const slot of entries.flatMap(({ argumentSlots }) => argumentSlots)) {
    if (writers.get(slot)?.kind === "loop") refuse("loop", `counter ${slot} takes an argument`);
  }
}

/** For each slot, the last statement found to write it. */
type Writers = Map<number, Statement>;

const MOST_ENTRY_ARGUMENTS = 4;
const OPERAND_COUNTS: Record<MachineOperation["operation"], [least: number, most: number]> = {
  origin: [0, 0],
  peek: [1, 1],
  poke: [2, 2],
  pokeHalf: [2, 2],
  invoke: [2, 7],
};

const MOST_SCRATCH_SLOTS = 2;

/** One bit for each scratch slot, set if the program's own value is certain to be in it. */
type Filled = number;
/** What holds where no way leads, so that joining it with another way changes nothing. */
const UNREACHED: Filled = 2 ** MOST_SCRATCH_SLOTS - 1;

interface Summary {
  readonly givesValue: boolean;
  /** What is filled after a call, by what was filled before: at most four walks of the routine. */
  readonly after: Filled[];
  isBeingWalked: boolean;
}

/** Where the walk is, within one routine. */
interface Walk {
  readonly routine: Routine;
  statement?: Statement;
  /** What is filled at every `return` so far. */
  atReturns: Filled;
}

class Verifier {
  private readonly summaries = new Map<Routine, Summary>();
  private walk: Walk;
  private filled: Filled = 0;
  private isInRightSide = false;

  constructor(
    private readonly program: Program,
    private readonly use: "board" | "desk" | "library",
    private readonly writers: Writers = new Map(),
  ) {
    this.walk = { routine: program.main, atReturns: UNREACHED };
  }

  verify(argumentSlots: readonly number[] = [this.program.argumentSlot]): void {
    const { main, words, steadySlots, scratchSlots } = this.program;
    this.word(words);
    for (const slot of [...steadySlots, ...scratchSlots]) this.slot(slot);
    if (scratchSlots.length > MOST_SCRATCH_SLOTS) {
      this.fail("scratch", `there are over ${MOST_SCRATCH_SLOTS} scratch slots`);
    }
    for (const slot of argumentSlots) this.fill(slot);
    this.call(main);
  }

  private call(routine: Routine): Summary {
    let summary = this.summaries.get(routine);
    if (!summary) {
      summary = { givesValue: alwaysReturns(routine.body), after: [], isBeingWalked: false };
      this.summaries.set(routine, summary);
    }
    if (summary.isBeingWalked) this.fail("recursion", "a routine is called from within itself");
    const before = this.filled;
    if (summary.after[before] === undefined) {
      const caller = this.walk;
      this.walk = { routine, atReturns: UNREACHED };
      summary.isBeingWalked = true;
      summary.after[before] = this.block(routine.body, before) & this.walk.atReturns;
      summary.isBeingWalked = false;
      this.walk = caller;
    }
    this.filled = summary.after[before];
    return summary;
  }

  /** Gives what is filled at the block's end. */
  private block(body: Block, before: Filled): Filled {
    const outer = this.walk.statement;
    this.filled = before;
    for (const statement of body) {
      this.walk.statement = statement;
      this.statement(statement);
    }
    this.walk.statement = outer;
    return this.filled;
  }

  private statement(statement: Statement): void {
    switch (statement.kind) {
      case "store":
        this.expr(statement.value);
        return this.fill(statement.slot);
      case "run":
        if (statement.value.kind === "call") this.call(statement.value.routine);
        else this.expr(statement.value);
        return;
      case "return": {
        const endsStep = this.use !== "library" && this.walk.routine === this.program.main;
        if (endsStep && !isConstant(statement.value, 0)) {
          this.fail("main", "`main` returns something other than the constant 0");
        }
        this.expr(statement.value);
        this.walk.atReturns &= this.filled;
        this.filled = UNREACHED;
        return;
      }
      case "if": {
        this.expr(statement.value);
        const before = this.filled;
        this.filled = this.block(statement.then, before) & this.block(statement.otherwise, before);
        return;
      }
      case "match":
        return this.match(statement);
      case "loop":
        return this.loop(statement);
    }
  }

  private match({ value, cases, otherwise }: Statement & { kind: "match" }): void {
    if (cases.length === 0) this.fail("empty", "a `match` has no case");
    this.expr(value);
    const before = this.filled;
    let after = UNREACHED;
    for (const { values, body } of cases) {
      if (values.length === 0) this.fail("empty", "a case has no value");
      for (const each of values) this.word(each);
      after &= this.block(body, before);
    }
    this.filled = after & this.block(otherwise, before);
  }

  private loop({ times, counter, body }: Statement & { kind: "loop" }): void {
    this.word(times);
    if (times < 1) this.fail("loop", `a loop runs ${times} times`);
    this.fill(counter);
    const first = this.filled;
    const later = first & this.block(body, first);
    if (later !== first) this.block(body, later);
  }

  private expr(expr: Expr): void {
    if (this.isInRightSide && (expr.kind === "call" || expr.kind === "request")) {
      this.fail("right-side", `a ${expr.kind} is inside the right side of an operator`);
    }
    switch (expr.kind) {
      case "constant":
        return this.word(expr.value);
      case "load":
        this.slot(expr.slot);
        if (this.bitOf(expr.slot) & ~this.filled) {
          const problem = `scratch slot ${expr.slot} is read where it may not have been stored`;
          this.fail("scratch", `${problem}, since the step began or a request wrote it`);
        }
        return;
      case "binary":
        this.expr(expr.left);
        return this.rightSide(expr.right);
      case "machine":
        return this.machine(expr);
      case "shift":
        if (!Number.isInteger(expr.bits) || expr.bits < 1 || expr.bits > 31) {
          this.fail("shift", `a shift is by ${expr.bits} bits, not by 1 to 31`);
        }
        return this.expr(expr.operand);
      case "not":
      case "abs":
        return this.expr(expr.operand);
      case "and":
      case "or": {
        if (expr.operands.length < 2) this.fail("empty", `an \`${expr.kind}\` lacks an operand`);
        let after = UNREACHED;
        for (const operand of expr.operands) {
          this.expr(operand);
          after &= this.filled;
        }
        this.filled = after;
        return;
      }
      case "select": {
        this.expr(expr.test);
        const before = this.filled;
        this.expr(expr.then);
        const afterThen = this.filled;
        this.filled = before;
        this.expr(expr.otherwise);
        this.filled &= afterThen;
        return;
      }
      case "call":
        if (!this.call(expr.routine).givesValue) {
          this.fail("result", "a routine's value is used, but it may end without a `return`");
        }
        return;
      case "request":
        if (this.use === "library") this.fail("machine", "a library makes a request");
        this.word(expr.call);
        if (expr.call < 1) this.fail("request", `calls are numbered from 1, not ${expr.call}`);
        for (const slot of expr.writes) {
          this.write(slot);
          this.filled &= ~this.bitOf(slot);
        }
        return;
      case "trace":
        if (this.use !== "desk") this.fail("trace", "a program for a board has a `trace`");
        this.word(expr.tag);
        return this.expr(expr.operand);
    }
  }

  private rightSide(expr: Expr): void {
    const wasInRightSide = this.isInRightSide;
    this.isInRightSide = true;
    this.expr(expr);
    this.isInRightSide = wasInRightSide;
  }

  private machine({ operation, operands }: MachineOperation): void {
    if (this.use !== "library") this.fail("machine", `a tree's program has a \`${operation}\``);
    const [least, most] = OPERAND_COUNTS[operation];
    if (operands.length < least || operands.length > most) {
      this.fail("machine", `a \`${operation}\` has ${operands.length} operands`);
    }
    const [first, ...rest] = operands;
    if (operation === "invoke") {
      if (this.isInRightSide) this.fail("right-side", "an `invoke` is inside a right side");
      if (rest.some(({ kind }) => kind !== "constant" && kind !== "load")) {
        this.fail("machine", "an `invoke` has to work out more than its first argument");
      }
    }
    if (first) this.expr(first);
    for (const operand of rest) this.rightSide(operand);
  }

  /** A write by the program itself. */
  private fill(slot: number): void {
    this.write(slot);
    this.filled |= this.bitOf(slot);
  }

  private write(slot: number): void {
    this.slot(slot);
    if (this.program.steadySlots.has(slot)) this.fail("steady", `steady slot ${slot} is written`);
    const writer = this.walk.statement;
    const other = this.writers.get(slot);
    if (other && other !== writer && (other.kind === "loop" || writer?.kind === "loop")) {
      this.fail("loop", `slot ${slot} is a loop's counter, and something else writes it too`);
    }
    if (writer) this.writers.set(slot, writer);
  }

  private bitOf(slot: number): Filled {
    const index = this.program.scratchSlots.indexOf(slot);
    return index < 0 ? 0 : 1 << index;
  }

  private slot(slot: number): void {
    const { words } = this.program;
    if (!Number.isInteger(slot) || slot < 0 || slot >= words) {
      this.fail("slot", `there is no slot ${slot} in a pool of ${words} words`);
    }
  }

  private word(value: number): void {
    if (value !== (value | 0)) this.fail("word", `${value} is not a whole number of 32 bits`);
  }

  private fail(rule: Rule, problem: string): never {
    const { routine, statement } = this.walk;
    const place = statement ? printPlace(this.program, routine, statement) : "the declarations";
    throw new IrError(rule, problem, place);
  }
}
