import type { Block, Expr, Program, Routine, Statement } from "./types.js";
import { calleesOf } from "./walk.js";

/* Text for people to read. It copes with programs that break the rules, recursion included. */

export function printProgram(program: Program): string {
  const { main, words, argumentSlot, steadySlots, scratchSlots } = program;
  const printer = new Printer(main);
  return [
    `words ${words}`,
    `argument ${slotList([argumentSlot])}`,
    `steady ${slotList([...steadySlots])}`,
    `scratch ${slotList(scratchSlots)}`,
    ...[...printer.names].flatMap(([{ body }, name]) => [`${name}:`, ...printer.block(body)]),
  ].join("\n");
}

/** A statement's first line and its routine's name, as `printProgram` has them. */
export function printPlace({ main }: Program, routine: Routine, statement: Statement): string {
  const printer = new Printer(main);
  return `${printer.names.get(routine)}: ${printer.statement(statement)[0]}`;
}

function slotList(slots: readonly number[]): string {
  return slots.map((slot) => `[${slot}]`).join(" ") || "none";
}

class Printer {
  readonly names = new Map<Routine, string>();

  constructor(main: Routine) {
    const { names } = this;
    names.set(main, "main");
    // The loop also reaches the routines that it adds.
    for (const { body } of names.keys()) {
      for (const callee of calleesOf(body)) {
        if (!names.has(callee)) names.set(callee, `r${names.size}`);
      }
    }
  }

  block(body: Block): string[] {
    return body.flatMap((statement) => this.statement(statement)).map((line) => `  ${line}`);
  }

  statement(statement: Statement): string[] {
    switch (statement.kind) {
      case "store":
        return [`[${statement.slot}] = ${this.expr(statement.value)}`];
      case "run":
      case "return":
        return [`${statement.kind} ${this.expr(statement.value)}`];
      case "if":
        return [
          `if ${this.expr(statement.value)}`,
          ...this.block(statement.then),
          ...this.otherwise(statement.otherwise),
        ];
      case "match":
        return [
          `match ${this.expr(statement.value)}`,
          ...statement.cases.flatMap(({ values, body }) => [
            `case ${values.join(", ")}`,
            ...this.block(body),
          ]),
          ...this.otherwise(statement.otherwise),
        ];
      case "loop":
        return [`loop ${statement.times} in [${statement.counter}]`, ...this.block(statement.body)];
    }
  }

  private otherwise(body: Block): string[] {
    return body.length ? ["else", ...this.block(body)] : [];
  }

  private expr(expr: Expr): string {
    switch (expr.kind) {
      case "constant":
        return `${expr.value}`;
      case "load":
        return `[${expr.slot}]`;
      case "binary":
        return `${this.operand(expr.left)} ${expr.operator} ${this.operand(expr.right)}`;
      case "shift":
        return `${this.operand(expr.operand)} ${expr.operator} ${expr.bits}`;
      case "not":
      case "abs":
        return `${expr.kind}(${this.expr(expr.operand)})`;
      case "and":
      case "or":
        return `${expr.kind}(${expr.operands.map((each) => this.expr(each)).join(", ")})`;
      case "machine":
        return `${expr.operation}(${expr.operands.map((each) => this.expr(each)).join(", ")})`;
      case "select":
        return `${this.operand(expr.test)} ? ${this.operand(expr.then)} : ${this.operand(expr.otherwise)}`;
      case "call":
        return `${this.names.get(expr.routine)}()`;
      case "request":
        return `request(${expr.call}, writes ${slotList(expr.writes)})`;
      case "trace":
        return `trace(${expr.tag}, ${this.expr(expr.operand)})`;
    }
  }

  private operand(expr: Expr): string {
    const isInfix = expr.kind === "binary" || expr.kind === "shift" || expr.kind === "select";
    return isInfix ? `(${this.expr(expr)})` : this.expr(expr);
  }
}
