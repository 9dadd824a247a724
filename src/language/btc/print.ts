import { placesIn, WITHOUT_COMMENTS, type Annotate } from "../comments.js";
import { whileParts } from "../forms.js";
import { meaningOf } from "../loose-text.js";
import type {
  Document,
  Expression,
  GlobalDeclaration,
  LeafDeclaration,
  PortDeclaration,
  PortMapping,
  Rule,
  TreeDefinition,
  TreeNode,
} from "../model.js";
import { UNITS } from "../units.js";
import { stepOf } from "../walk.js";
import { ARROWS, PRECEDENCE, isName } from "./operators.js";

export const INDENT = "    ";
const UNTIL = -1;
const CHOICE = 0;
const UNARY = 10;

/** Where a node is printed. */
interface Margin {
  readonly indent: string;
  readonly annotate: Annotate;
}

function quote(text: string): string {
  return `"${text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

export function printExpression(expression: Expression): string {
  switch (expression.kind) {
    case "number": {
      const unit = expression.notation?.unit;
      return unit ? `${expression.value / UNITS[unit].size}${unit}` : String(expression.value);
    }
    case "bool":
      return String(expression.value);
    case "text": {
      const value = expression.loose ? meaningOf(expression.value) : expression.value;
      return typeof value === "string" ? quote(value) : String(value);
    }
    case "name":
      return expression.name;
    case "unary":
      return expression.operator + printOperand(expression.operand, UNARY);
    case "binary": {
      const { operator, left, right } = expression;
      const level = PRECEDENCE[operator];
      const leftLevel = level === PRECEDENCE["<"] ? level + 1 : level;
      return `${printOperand(left, leftLevel)} ${operator} ${printOperand(right, level + 1)}`;
    }
    case "choice": {
      const { test, then, otherwise } = expression;
      const branches = `${printExpression(then)} : ${printExpression(otherwise)}`;
      return `${printOperand(test, CHOICE + 1)} ? ${branches}`;
    }
    case "function":
      return `${expression.name}(${expression.operands.map(printExpression).join(", ")})`;
  }
}

function levelOf(expression: Expression): number {
  if (expression.kind === "binary") return PRECEDENCE[expression.operator];
  return expression.kind === "choice" ? CHOICE : UNARY;
}

function printOperand(expression: Expression, loosest: number): string {
  const text = printExpression(expression);
  return levelOf(expression) < loosest ? `(${text})` : text;
}

/** `left <- 50, right <- 50`, without brackets. A mapping with no direction is shown as an input. */
export function printPorts(ports: readonly PortMapping[]): string {
  return ports
    .map(({ port, direction = "in", value }) => {
      return `${port} ${ARROWS[direction]} ${printExpression(value)}`;
    })
    .join(", ");
}

function printAssignment(target: string, value: Expression): string {
  const step = stepOf(target, value);
  return `${target} ${step?.operator ?? "="} ${printExpression(step?.amount ?? value)}`;
}

function printVariable(keyword: string, name: string, type?: string, value?: Expression): string {
  const typed = type === undefined ? name : `${name}: ${type}`;
  return `${keyword} ${typed}${value ? ` = ${printExpression(value)}` : ""}`;
}

function printBlock(children: readonly TreeNode[], margin: Margin): string {
  if (children.length === 0) return "{}";
  const { annotate } = margin;
  const indent = margin.indent + INDENT;
  const lines = children.map((child) =>
    annotate(placesIn(child), indent + printNode(child, { indent, annotate }), indent),
  );
  return `{\n${lines.join("\n")}\n${margin.indent}}`;
}

function printNode(node: TreeNode, margin: Margin): string {
  const text = printUnlabelled(node, margin);
  return node.label === undefined ? text : printLabel(node.label) + text;
}

/** All that stands before a node that has this label. */
export function printLabel(label: string): string {
  const plain = isName(label) && !["else", "true", "false"].includes(label);
  return `${plain ? label : quote(label)}: `;
}

function printUnlabelled(node: TreeNode, margin: Margin): string {
  switch (node.kind) {
    case "call": {
      const loop = node.form === "while" && whileParts(node);
      if (loop) {
        return `while (${printCondition(loop.condition, margin)}) ${printBlock(loop.body, margin)}`;
      }
      if (node.form === "until") {
        const [condition, work] = node.children.map((each) =>
          printNodeOperand(each, CHOICE, margin),
        );
        return `${work} until ${condition}`;
      }
      const ports = node.ports.length > 0 ? ` (${printPorts(node.ports)})` : "";
      const children = node.children.length > 0 ? ` ${printBlock(node.children, margin)}` : "";
      return node.name + ports + children;
    }
    case "test":
      return printExpression(node.condition);
    case "assign":
      return printAssignment(node.target, node.value);
    case "var":
      return printVariable("var", node.name, node.type, node.value);
    case "if": {
      const { condition, then, otherwise } = node;
      const text = `if (${printCondition(condition, margin)}) ${printBlock(then, margin)}`;
      if (!otherwise) return text;
      const [only] = otherwise;
      const chained = otherwise.length === 1 && only.kind === "if" && only.label === undefined;
      return `${text} else ${chained ? printNode(only, margin) : printBlock(otherwise, margin)}`;
    }
    case "not":
      return `!${printNodeOperand(node.operand, UNARY, margin)}`;
    case "and":
    case "or": {
      const operator = node.kind === "and" ? "&&" : "||";
      return node.operands
        .map((operand) => printNodeOperand(operand, PRECEDENCE[operator] + 1, margin))
        .join(` ${operator} `);
    }
  }
}

/** An assignment cannot stand in brackets, where it would be taken for a mistyped `==`. */
function printCondition(node: TreeNode, margin: Margin): string {
  const assigns = node.kind === "assign" || node.kind === "var";
  return assigns ? `Sequence ${printBlock([node], margin)}` : printNode(node, margin);
}

function printNodeOperand(node: TreeNode, loosest: number, margin: Margin): string {
  const text = printCondition(node, margin);
  return nodeLevelOf(node) < loosest ? `(${text})` : text;
}

function nodeLevelOf(node: TreeNode): number {
  if (node.label !== undefined || (node.kind === "call" && node.form === "until")) return UNTIL;
  if (node.kind === "if") return CHOICE;
  if (node.kind === "test") return levelOf(node.condition);
  if (node.kind === "and") return PRECEDENCE["&&"];
  return node.kind === "or" ? PRECEDENCE["||"] : UNARY;
}

function printPort(port: PortDeclaration): string {
  return printVariable(port.direction, port.name, port.type, port.default);
}

function printGlobal(global: GlobalDeclaration, annotate: Annotate): string {
  const { kind, name, type, value, range, implied, span } = global;
  const limits = range ? ` in ${range.map(printExpression).join("..")}` : "";
  return annotate(implied ? [] : [{ span }], printVariable(kind, name, type, value) + limits, "");
}

export function printRule(rule: Rule): string {
  const condition = printExpression(rule.condition);
  if (rule.kind === "assume") return `assume ${condition}`;
  if (rule.kind !== "whenever") return `${rule.kind} ${rule.name}: ${condition}`;
  const [trigger, within] = [rule.trigger, rule.within].map(printExpression);
  return `whenever ${rule.name}: ${trigger} then ${condition} within ${within}`;
}

function printLeaf({ name, ports, span }: LeafDeclaration, annotate: Annotate): string {
  const lines = ports
    .map((port) => `\n${annotate([{ span: port.span }], INDENT + printPort(port), INDENT)}`)
    .join("");
  return annotate([{ span }], `node ${name} {${lines && `${lines}\n`}}`, "");
}

function printTree(tree: TreeDefinition, annotate: Annotate): string {
  const { name, ports, children, root, span } = tree;
  const parameters = [
    ...ports.map(printPort),
    ...children.map((child) => `${child.many ? "children" : "child"} ${child.name}`),
  ].join(", ");
  const body = printNode(root, { indent: "", annotate });
  const text = `tree ${name}${parameters && `(${parameters})`} = ${body}`;
  return annotate([{ span }, ...placesIn(root)], text, "");
}

/** The whole document as one `.btc` file, with what it imports written in. */
export function printDocument(
  { globals, rules, leaves, trees }: Document,
  annotate = WITHOUT_COMMENTS,
): string {
  const parts = [
    globals.map((global) => printGlobal(global, annotate)).join("\n"),
    rules.map((rule) => annotate([{ span: rule.span }], printRule(rule), "")).join("\n"),
    ...leaves.map((leaf) => printLeaf(leaf, annotate)),
    ...trees.map((tree) => printTree(tree, annotate)),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
