import type { Span } from "../../base/span.js";
import { RUNNING } from "../../language/btc/operators.js";
import type { Expression } from "../../language/model.js";
import type { PortType } from "../../runtime/leaf.js";
import { listNames, type Findings } from "./findings.js";
import type { ValueType } from "../decimal.js";
import type { Value } from "../value.js";
import { operation, type Scope } from "./scope.js";
import { Type } from "./type.js";
import type { Typing } from "./typing.js";

const OPERAND_COUNTS = new Map(
  Object.entries({
    abs: 1,
    min: 2,
    max: 2,
    clamp: 3,
    int: 1,
    bool: 1,
    isSet: 1,
    writes: 1,
    sign: 1,
    map: 5,
  }),
);

const CLOSED_TYPES: Partial<Record<ValueType, string>> = {
  ref: "Only leaves can look at objects and decimals.",
  decimal: "A decimal can only be copied, logged, or given as a gain.",
};

type FunctionCall = Expression & { kind: "function" };

/** Resolves the names in expressions and works out their types. */
export class Expressions {
  /** Operands that generated code looks inside, so they must not turn out to be refs. */
  private readonly opened: { value: Value; span: Span; allowed: ValueType[]; by: string }[] = [];
  private running?: (call: FunctionCall) => Value;

  constructor(
    private readonly findings: Findings,
    readonly typing: Typing,
  ) {}

  typed(expression: Expression, scope: Scope, type: Type | PortType, place: string): Value {
    const value = this.resolve(expression, scope);
    this.typing.expect(value, type, expression.span, place);
    return value;
  }

  /** While `work` runs, `running(...)` has this meaning. */
  inRule(running: (call: FunctionCall) => Value, work: () => Value): Value {
    this.running = running;
    const value = work();
    this.running = undefined;
    return value;
  }

  resolve(expression: Expression, scope: Scope): Value {
    const { span } = expression;
    this.findings.spend(span);
    switch (expression.kind) {
      case "number":
      case "bool":
      case "text":
        return this.typing.literal(expression.value, span, expression);
      case "name":
        return scope.read(expression.name, { span });
      case "unary": {
        const { operator } = expression;
        const type = operator === "!" ? "bool" : "int";
        const operand = this.typed(expression.operand, scope, type, `\`${operator}\``);
        if (operator === "!") return operation("not", type, operand);
        return operation("-", type, this.int(operator === "-" ? 0 : -1, span), operand);
      }
      case "binary":
        return this.binary(expression, scope);
      case "choice": {
        const test = this.typed(expression.test, scope, "bool", "`?`");
        const then = this.open(expression.then, scope, "?", "symbol", "decimal");
        const { type } = then;
        const otherwise = this.typed(expression.otherwise, scope, type, "the other side of `:`");
        return { kind: "operation", operator: "select", operands: [test, then, otherwise], type };
      }
      case "function":
        return expression.name === RUNNING
          ? this.isRunning(expression)
          : this.call(expression, scope);
    }
  }

  /** To be called once literals are settled. What must be a number or a truth is by default an int. */
  reportOpenedRefs(): void {
    for (const { value, span, allowed, by } of this.opened) {
      if (!allowed.includes("symbol")) value.type.join(new Type("int"));
      if (allowed.includes(value.type.settled)) continue;
      this.findings.error(
        "type-clash",
        span,
        `\`${by}\` cannot work on a ${value.type.settled}`,
        CLOSED_TYPES[value.type.settled],
      );
    }
  }

  private open(expression: Expression, scope: Scope, by: string, ...also: ValueType[]): Value {
    const value = this.resolve(expression, scope);
    if (!also.includes("decimal")) this.typing.gains.lookedInto.push(value.type);
    this.opened.push({ value, span: expression.span, allowed: ["int", "bool", ...also], by });
    return value;
  }

  private int(written: number, span: Span): Value {
    return { kind: "literal", written, type: new Type("int"), span };
  }

  private binary({ operator, left, right }: Expression & { kind: "binary" }, scope: Scope): Value {
    const both = (type: PortType): Value[] =>
      [left, right].map((side) => this.typed(side, scope, type, `\`${operator}\``));
    switch (operator) {
      case "&&":
      case "||":
        return operation(operator === "&&" ? "and" : "or", "bool", ...both("bool"));
      case "==":
      case "!=": {
        const first = this.open(left, scope, operator, "symbol");
        const second = this.typed(right, scope, first.type, `the right side of \`${operator}\``);
        return operation(operator, "bool", first, second);
      }
      case "<":
      case "<=":
      case ">":
      case ">=":
        return operation(operator, "bool", ...both("int"));
      default:
        return operation(operator, "int", ...both("int"));
    }
  }

  private isRunning(call: FunctionCall): Value {
    if (this.running) return this.running(call);
    const hint = "In a tree, have the branch set a variable, or use `StatusToBlackboard`.";
    this.findings.error("unknown-function", call.span, `only a rule can use \`${RUNNING}\``, hint);
    return operation("or", "bool");
  }

  private call({ name, operands, span }: FunctionCall, scope: Scope): Value {
    const { findings } = this;
    const count = OPERAND_COUNTS.get(name);
    if (count !== operands.length) {
      if (count) {
        const message = `\`${name}\` takes ${count} value${count > 1 ? "s" : ""}, not ${operands.length}`;
        findings.error("wrong-operand-count", span, message);
      } else {
        const hint =
          findings.suggest(name, "functions", () => OPERAND_COUNTS.keys()) ??
          `The functions are ${listNames(OPERAND_COUNTS.keys())}.`;
        findings.error("unknown-function", span, `unknown function \`${name}\``, hint);
      }
      return { kind: "operation", operator: "and", operands: [], type: new Type() };
    }

    const ints = (): Value[] =>
      operands.map((each) => this.typed(each, scope, "int", `\`${name}\``));
    const isNotZero = (value: Value): Value => operation("!=", "bool", value, this.int(0, span));
    switch (name) {
      case "clamp": {
        const [value, low, high] = ints();
        return operation("max", "int", operation("min", "int", value, high), low);
      }
      case "sign": {
        const atMostOne = operation("min", "int", ...ints(), this.int(1, span));
        return operation("max", "int", atMostOne, this.int(-1, span));
      }
      case "map": {
        // An operand that is used twice is resolved twice, so that it counts twice towards the limit.
        const int = (index: number): Value => this.typed(operands[index], scope, "int", "`map`");
        const above = (high: number, low: number): Value =>
          operation("-", "int", int(high), int(low));
        const scaled = operation("*", "int", above(0, 1), above(4, 3));
        return operation("+", "int", operation("/", "int", scaled, above(2, 1)), int(3));
      }
      case "int":
        return operation("|", "int", this.open(operands[0], scope, name), this.int(0, span));
      case "bool":
        return isNotZero(this.open(operands[0], scope, name));
      case "isSet":
        return isNotZero(this.writes(operands[0], scope, name));
      case "writes":
        return this.writes(operands[0], scope, name);
      default:
        return operation(name as "abs" | "min" | "max", "int", ...ints());
    }
  }

  private writes(operand: Expression, scope: Scope, by: string): Value {
    const { span } = operand;
    const value = operand.kind === "name" && scope.read(operand.name, { span, lenient: true });
    const isHardware = value && (value.kind !== "variable" || value.variable.slot !== undefined);
    if (isHardware && by === "isSet") return this.int(1, span);
    if (!value || value.kind !== "variable" || isHardware) {
      this.findings.error("not-a-variable", span, `\`${by}\` takes the name of a variable`);
      return this.int(0, span);
    }
    value.variable.tracked = true;
    value.variable.counted ||= by === "writes";
    return { kind: "writes", variable: value.variable, type: new Type("int") };
  }
}
