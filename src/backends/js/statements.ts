import { isConstant } from "../../ir/build.js";
import type { Block, Expr, Program, Statement } from "../../ir/types.js";
import { eachExpr } from "../../ir/walk.js";
import { ExpressionWriter, type Scope } from "./expressions.js";
import { firstReads, increaseOf } from "./patterns.js";
import { atom, cut, Fit, keyword, type Text } from "./text.js";

export const SCRATCH_NAMES = ["u", "w"];

/** From this many uses, copying a slot to a local pays for itself. */
const USES_WORTH_A_LOCAL = 4;

/** What all the functions of a program share. */
export interface Surroundings extends Omit<Scope, "read"> {
  readonly program: Program;
}

type Increase = NonNullable<ReturnType<typeof increaseOf>>;

export type TokenCounter = (body: Block) => number;

/** Counts the tokens that a block of the program would be written in. */
export function tokenCounter(program: Program): TokenCounter {
  const draft: Surroundings = { program, nameOf: () => "A", helpers: new Set() };
  return (body) => new BodyWriter(draft).write(body).match(/\w+|[<>=&|+]+|./g)?.length ?? 0;
}

/** Writes the body of one function, in which `pool` names the pool. */
export class BodyWriter {
  private readonly expressions: ExpressionWriter;
  private readonly locals = new Map<number, string>();
  /** Increases that are to be written where their slots are next read. */
  private readonly due = new Map<number, Text>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly pool = "m",
    private readonly isStep = false,
  ) {
    this.expressions = new ExpressionWriter({ ...surroundings, read: (slot) => this.read(slot) });
  }

  write(body: Block): string {
    const uses = new Map<number, number>();
    eachExpr(body, (expr) => {
      if (expr.kind === "load" && this.surroundings.program.steadySlots.has(expr.slot)) {
        uses.set(expr.slot, (uses.get(expr.slot) ?? 0) + 1);
      }
    });
    const slots = [...uses.keys()].filter((slot) => uses.get(slot)! >= USES_WORTH_A_LOCAL);
    const copies = slots.map((slot, index) => `v${index}=${this.place(slot)}`).join(",");
    slots.forEach((slot, index) => this.locals.set(slot, `v${index}`));
    // Espruino cannot end a function with a bare `return`.
    return (copies && `var ${copies};`) + this.block(body).replace(/(?<!return);$/, "");
  }

  place(slot: number): string {
    return this.scratchName(slot) ?? this.locals.get(slot) ?? `${this.pool}[${slot}]`;
  }

  private scratchName(slot: number): string | undefined {
    return SCRATCH_NAMES[this.surroundings.program.scratchSlots.indexOf(slot)];
  }

  private read(slot: number): Text {
    const increase = this.due.get(slot);
    this.due.delete(slot);
    return increase ?? atom(this.place(slot));
  }

  private block(body: Block): string {
    const texts: string[] = [];
    let increases: Increase[] = [];
    const writeIncreases = (): void => {
      for (const increase of increases) texts.push(`${this.increase(increase)};`);
      increases = [];
    };
    body.forEach((statement, index) => {
      const increase = increaseOf(statement);
      if (increase && !this.scratchName(increase.slot)) return void increases.push(increase);
      const joined = increases.splice(increases.length - readAtOnce(increases, statement));
      writeIncreases();
      const texted = joined.map((each) => [each.slot, `(${this.increase(each, true)})`] as const);
      for (const [slot, text] of texted) this.due.set(slot, atom(text, Fit.Whole));
      const next = body.at(index + 1);
      const sharesValue = statement.kind === "store" && storeSameConstant(statement, next);
      texts.push(sharesValue ? `${this.place(statement.slot)}=` : this.statement(statement));
    });
    writeIncreases();
    return texts.join("");
  }

  private increase({ slot, amount }: Increase, givesNewValue = false): string {
    const place = this.place(slot);
    if (isConstant(amount, 1)) return givesNewValue ? `++${place}` : `${place}++`;
    return `${place}+=${cut(this.expressions.uncut(amount), Fit.Whole).text}`;
  }

  /** Espruino skips what is in braces without parsing it, which is worth them for a store. */
  private nested(body: Block): string {
    const text = this.block(body);
    const isShort = body.length === 1 && ["run", "return"].includes(body[0].kind);
    return isShort ? text : `{${text.replace(/;$/, "")}}`;
  }

  private otherwise(body: Block): string {
    return body.length ? keyword("else", this.nested(body)) : "";
  }

  private statement(statement: Statement): string {
    switch (statement.kind) {
      case "store": {
        const value = this.expressions.uncut(statement.value);
        const { text } = this.scratchName(statement.slot) ? cut(value) : value;
        return `${this.place(statement.slot)}=${text};`;
      }
      case "run":
        return `${this.effect(statement.value)};`;
      case "return":
        if (this.isStep && statement.value.kind === "constant") return "return;";
        return `${keyword("return", this.expressions.word(statement.value).text)};`;
      case "if": {
        const { value, then, otherwise } = statement;
        const test = this.expressions.test(value).text;
        return `if(${test})${this.nested(then)}${this.otherwise(otherwise)}`;
      }
      case "match": {
        let subject = `(s=${this.expressions.word(statement.value).text})`;
        const arms = statement.cases.map(({ values, body }) => {
          const tests = values.map((value, index) => `${index ? "s" : subject}==${value}`);
          subject = "s";
          return `if(${tests.join("||")})${this.nested(body)}`;
        });
        return arms.join("else ") + this.otherwise(statement.otherwise);
      }
      case "loop": {
        const counter = this.place(statement.counter);
        return `for(${counter}=${statement.times};${counter};${counter}--)${this.nested(statement.body)}`;
      }
    }
  }

  private effect(value: Expr): string {
    return value.kind === "request" ? `c[${value.call}]()` : this.expressions.uncut(value).text;
  }
}

/** How many of the last increases are of the very slots that the statement begins by reading. */
function readAtOnce(increases: readonly Increase[], statement: Statement): number {
  if (increases.length === 0 || statement.kind === "loop") return 0;
  const reads = firstReads(statement.value);
  const first = increases.findLastIndex(({ slot }) => slot === reads[0]);
  const slots = first < 0 ? [] : increases.slice(first).map(({ slot }) => slot);
  const areReadInTurn = slots.every((slot, index) => slot === reads[index]);
  return areReadInTurn && new Set(slots).size === slots.length ? slots.length : 0;
}

function storeSameConstant({ value }: Statement & { kind: "store" }, next?: Statement): boolean {
  return value.kind === "constant" && next?.kind === "store" && isConstant(next.value, value.value);
}
