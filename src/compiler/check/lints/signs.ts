import { flatten } from "../../checked.js";
import { builtInName } from "../../nodes/catalogue.js";
import { ASSIGN, TEST } from "../../nodes/language.js";
import type { CheckedNode } from "../../nodes/node-type.js";
import { literalOf, variablesIn, type Value, type Variable } from "../../value.js";

/** What a condition goes by: a reading or a variable, or a leaf, by its name. */
export type Sign = Variable | string;

export function isLeaf({ type, children }: CheckedNode): boolean {
  return children.length === 0 && type !== TEST && type !== ASSIGN && !builtInName(type);
}

/** Whether it tells of the world, where the clock and the motors tell only of the robot. */
export function isReading(sign: Sign): boolean {
  return typeof sign === "string" || (sign.role === "sensor" && !/^now$|^motors\./.test(sign.name));
}

/** What the conditions of a tree go by, with each subtree's parameters traced to what they are given. */
export class Signs {
  private readonly given = new Map<Variable, Variable[]>();
  private readonly tested: ReadonlySet<Sign>;
  private readonly watched = new Map<CheckedNode, ReadonlySet<Sign>>();

  constructor(root: CheckedNode) {
    const nodes = flatten(root);
    for (const node of nodes) {
      for (const [to, from] of node.type.copiesIn?.(node) ?? []) this.given.set(to, this.in(from));
    }
    this.tested = new Set(nodes.flatMap((node) => this.of(node)));
  }

  in(value: Value): Variable[] {
    return [...new Set(variablesIn(value).flatMap((each) => this.given.get(each) ?? each))];
  }

  /** What a node itself looks at to decide how it ends. */
  of(node: CheckedNode): Sign[] {
    const isCondition = node.type.kind === "condition";
    if (!isCondition && !isLeaf(node)) return [];
    return isCondition && isLeaf(node) ? [node.name, ...this.readBy(node)] : this.readBy(node);
  }

  readBy({ inputs }: CheckedNode): Variable[] {
    return [...inputs.values()].flatMap((value) => this.in(value));
  }

  /** The same for a node and all below it, with what they work a tested variable out from. */
  below(node: CheckedNode): ReadonlySet<Sign> {
    if (!this.watched.has(node)) {
      const inner = node.children.flatMap((child) => [...this.below(child)]);
      const isTested = node.type === ASSIGN && this.tested.has(node.outputs.get("target")!);
      const own = isTested ? this.readBy(node) : this.of(node);
      this.watched.set(node, new Set([...own, ...inner]));
    }
    return this.watched.get(node)!;
  }

  /**
   * Whether this answer from a condition says that all is clear, as a true `front > 200` or a false
   * `bumper` does. The other answer is an event, and a move that answers one need not watch it.
   */
  isAllClear(condition: CheckedNode, held: boolean): boolean {
    const test = condition.type === TEST || builtInName(condition.type) === "IsTrue";
    return test ? this.saysClear([...condition.inputs.values()][0], held) : !held;
  }

  private saysClear(value: Value, held: boolean): boolean {
    if (value.kind !== "operation") return !held && this.in(value).length > 0;
    const { operator, operands } = value;
    const [left, right] = operands;
    switch (operator) {
      case "not":
        return this.saysClear(left, !held);
      case "and":
      case "or":
        return operands.some((operand) => this.saysClear(operand, held));
      case "==":
      case "!=": {
        const other = literalOf(right)?.written;
        const isTruth = typeof other === "boolean" || other === 0;
        return isTruth && this.saysClear(left, held === ((operator === "==") === Boolean(other)));
      }
      default: {
        const [larger] = operator.startsWith(">") === held ? operands : operands.toReversed();
        return this.in(larger).some(isReading);
      }
    }
  }
}
