import { MAX_DEPTH, type Document, type Expression, type PortDeclaration } from "./model.js";
import { BASE_UNITS, UNITS, type Notation } from "./units.js";

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => (b ? Math.trunc(a / b) : 0)],
  ["%", (a, b) => (b ? a % b : 0)],
]);

type Whole = Expression & { kind: "number" };

function isInt(value: Expression | undefined): value is Whole {
  return value?.kind === "number" && value.value === (value.value | 0);
}

/** A sum is of the kind that its terms are. A product may be of any: a time for each millimetre. */
function notationOfResult(operator: string, left: Whole, right: Whole): Notation {
  const unit = "+-".includes(operator) ? (left.notation?.unit ?? right.notation?.unit) : undefined;
  const idlePoint = left.notation?.idlePoint || right.notation?.idlePoint;
  return { unit: unit && BASE_UNITS[UNITS[unit].measure], idlePoint };
}

/**
 * Works out the first values and the defaults that are made of plain values and `const`s. Any other
 * is left as it is, for the checker to refuse.
 */
export function withConstantsWorkedOut(document: Document): Document {
  const constants = document.globals.filter(({ kind }) => kind === "const");
  const written = new Map(constants.map(({ name, value }) => [name, value]));
  const known = new Map<string, Expression | undefined>();

  function named(name: string, depth: number): Expression | undefined {
    const value = written.get(name);
    if (value && !known.has(name) && depth < MAX_DEPTH) {
      // A `const` that depends on itself finds this.
      known.set(name, undefined);
      known.set(name, plain(value, depth + 1));
    }
    return known.get(name);
  }

  function plain(expression: Expression, depth: number): Expression | undefined {
    const { span } = expression;
    switch (expression.kind) {
      case "name": {
        const value = named(expression.name, depth);
        return value && { ...value, span };
      }
      case "unary": {
        const operand = expression.operator === "-" ? plain(expression.operand, depth) : undefined;
        return isInt(operand) ? { ...operand, value: 0 - operand.value, span } : undefined;
      }
      case "binary": {
        const { operator } = expression;
        const work = ARITHMETIC.get(operator);
        const [left, right] = [plain(expression.left, depth), plain(expression.right, depth)];
        if (!work || !isInt(left) || !isInt(right)) return undefined;
        const notation = notationOfResult(operator, left, right);
        return { kind: "number", value: work(left.value, right.value) + 0, notation, span };
      }
      case "choice":
      case "function":
        return undefined;
      default:
        return expression;
    }
  }

  const workedOut = (value?: Expression): Expression | undefined =>
    value && (plain(value, 0) ?? value);
  const withDefaults = <T extends { ports: readonly PortDeclaration[] }>(owner: T): T => ({
    ...owner,
    ports: owner.ports.map((port) => ({ ...port, default: workedOut(port.default) })),
  });
  return {
    ...document,
    globals: document.globals.map(({ range, ...global }) => ({
      ...global,
      value: workedOut(global.value),
      ...(range && { range: [workedOut(range[0])!, workedOut(range[1])!] }),
    })),
    rules: document.rules.map((rule) =>
      rule.kind === "whenever" ? { ...rule, within: workedOut(rule.within)! } : rule,
    ),
    trees: document.trees.map(withDefaults),
    leaves: document.leaves.map(withDefaults),
  };
}
