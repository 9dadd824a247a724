import type { Span } from "../../base/span.js";
import { isName } from "../../language/btc/operators.js";
import { meaningOf } from "../../language/loose-text.js";
import type { Expression } from "../../language/model.js";
import { notationOf, withoutUnit } from "../../language/units.js";
import type { Spelling } from "../../language/spelling/spelling.js";
import type { PortType } from "../../runtime/leaf.js";
import type { Findings } from "./findings.js";
import { convert, type Literal, type Value } from "../value.js";
import { DECIMAL_RANGE, type ValueType } from "../decimal.js";
import { Gains } from "./gains.js";
import { reportIdlePoint } from "./notation.js";
import { article, Type } from "./type.js";

/** Loose text that can be fewer things decides first: `"x"` before `"1.5"` before `"1"`. */
const LOOSE_TURNS: Record<PortType, number> = { symbol: 1, ref: 2, bool: 3, int: 4 };

/** Infers types. A literal takes the type of its place, so literals are judged last. */
export class Typing {
  readonly gains = new Gains();
  private readonly literals: Literal[] = [];

  constructor(private readonly findings: Findings) {}

  /** `source` is the value in the tree that it was written as, if there is one. */
  literal(written: Literal["written"], span: Span, source?: Expression): Literal {
    const loose = source?.kind === "text" && source.loose;
    const given = source?.kind === "number" ? source.notation : undefined;
    const notation = loose ? notationOf(source.value) : given;
    const literal: Literal = { kind: "literal", written, loose, notation, type: new Type(), span };
    this.literals.push(literal);
    if (typeof written === "string" && written.includes("\uFFFD")) {
      const message = "some characters of this text could not be read, so it may compare wrongly";
      this.findings.warn("unreadable-text", span, message, "Save the file as UTF-8.");
    }
    return literal;
  }

  /** `place` completes the sentence "... needs an int". */
  expect(
    value: Value | Pick<Value, "type">,
    wanted: Type | PortType,
    span: Span,
    place: string,
  ): void {
    const type = typeof wanted === "string" ? new Type(wanted) : wanted;
    if (wanted === "ref") this.gains.sharedWithLeaves.push(value.type);
    if (type.join(value.type)) return;
    const [needed, given] = [type.settled, value.type.settled];
    const message = `${place} needs ${article(needed)}, but this is ${article(given)}`;
    const hint =
      howToConvert(given, needed, this.findings.spellingAt(span)) ??
      "A variable keeps one type throughout. Use another variable for the other type.";
    // Each use of a subtree has its own copy of a variable, under a prefix.
    const name = "variable" in value ? value.variable.name.split("/").at(-1) : undefined;
    const cause = name && `${name} is ${given}, not ${needed}`;
    this.findings.add({ severity: "error", code: "type-clash", span, message, hint }, cause);
  }

  settle(): void {
    this.gains.settle(this.literals);
    // Text can stand for any type, so it has the last word.
    const turn = ({ written, loose }: Literal): number =>
      typeof written !== "string" ? 0 : loose ? LOOSE_TURNS[naturalType(meaningOf(written))] : 1;
    // In an attribute that nothing needs as an int, `1.0` is how C++ writes a double.
    const doubles = new Set(this.literals.filter(({ loose, type }) => loose && !type.known));
    for (const literal of this.literals.toSorted((a, b) => turn(a) - turn(b))) {
      if (literal.loose) literal.written = meaningOf(String(literal.written), literal.type.known);
      if (!literal.type.known) literal.type.join(new Type(naturalType(literal.written)));
      if (convert(literal.written, literal.type.settled) === undefined) this.refuse(literal);
      else if (!doubles.has(literal)) reportIdlePoint(literal, this.findings);
    }
  }

  private refuse({ written, loose, type, span }: Literal): void {
    if (loose && written === "") {
      const message = `${article(type.settled)} is needed here, but this is left empty`;
      return this.findings.error("missing-port", span, message, "Fill it in.");
    }
    const shown = `\`${typeof written === "number" ? written : JSON.stringify(written)}\``;
    const number = typeof written === "string" && written.trim() ? Number(written) : written;
    if (type.settled === "decimal") {
      const code =
        typeof number === "number" && !Number.isNaN(number) ? "out-of-range" : "type-clash";
      this.findings.error(code, span, `${shown} cannot be a gain`, `Use ${DECIMAL_RANGE}.`);
    } else if (type.settled !== "int" || typeof number !== "number" || Number.isNaN(number)) {
      const message = `${article(type.settled)} is needed here, but ${shown} is not one`;
      const isVariable = typeof written === "string" && isName(written);
      const spelling = this.findings.spellingAt(span);
      const hints: Partial<Record<PortType, string>> = {
        int: withoutUnit(String(written)),
        bool: spelling.writeBool,
        symbol: spelling.writeText,
      };
      const hint = isVariable ? spelling.readVariable?.(written) : undefined;
      this.findings.error("type-clash", span, message, hint ?? hints[type.settled]);
    } else if (Math.abs(number) >= 2 ** 31) {
      const hint = "An int holds -2147483648 to 2147483647.";
      this.findings.error("out-of-range", span, `${shown} is too large for an int`, hint);
    } else {
      const hint =
        "Use smaller units (mm, ms, percent). Only a gain of `Pid` and a leaf's `ref` port take decimals.";
      this.findings.error("type-clash", span, `${shown} is not written as a whole number`, hint);
    }
  }
}

function naturalType(written: Literal["written"]): PortType {
  if (typeof written === "number") return Number.isInteger(written) ? "int" : "ref";
  return typeof written === "boolean" ? "bool" : "symbol";
}

function howToConvert(given: ValueType, needed: ValueType, spelling: Spelling): string | undefined {
  if (given === "int" && needed === "bool") return spelling.intToBool;
  if (given === "bool" && needed === "int") return spelling.boolToInt;
  if (given !== "ref" || needed === "symbol") return undefined;
  return `Only leaves can look inside a ref. Have the leaf write ${article(needed)} port.`;
}
