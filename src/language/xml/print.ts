import { INDENT } from "../btc/print.js";
import { WITHOUT_COMMENTS, type Annotate, type Subject } from "../comments.js";
import type { Expression } from "../model.js";
import { termsIn } from "../walk.js";
import { SCRIPT_PRECEDENCE } from "./script.js";

/** An element to be written. Attributes that are undefined are left out. */
export interface Tag {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: readonly Tag[];
  /** What it was made from. */
  readonly subjects?: readonly Subject[];
}

export function tag(name: string, attributes: Tag["attributes"] = {}, ...children: Tag[]): Tag {
  return { name, attributes, children };
}

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "amp",
  "<": "lt",
  ">": "gt",
  '"': "quot",
};

export function escape(text: string): string {
  return text.replace(/[&<>"\t\n\r]/g, (c) => `&${ENTITIES[c] ?? `#${c.charCodeAt(0)}`};`);
}

function printTag(element: Tag, indent: string, annotate: Annotate): string {
  const { name, attributes, children, subjects = [] } = element;
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escape(value)}"`,
  );
  const opening = `${indent}<${name}${written.join("")}`;
  const inner = children.map((child) => printTag(child, indent + INDENT, annotate)).join("\n");
  const text = inner ? `${opening}>\n${inner}\n${indent}</${name}>` : `${opening}/>`;
  return annotate(subjects, text, indent);
}

export function printXml(sections: Tag[], main?: string, annotate = WITHOUT_COMMENTS): string {
  const root = tag("root", { BTCPP_format: "4", main_tree_to_execute: main }, ...sections);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${printTag(root, "", annotate)}\n`;
}

/** Whether the expression needs what only `IntScript` and `IntCondition` have. */
export function needsIntScript(expression: Expression): boolean {
  return termsIn(expression).some(
    (term) =>
      (term.kind === "function" && term.name !== "bool") ||
      (term.kind === "binary" && (term.operator === "/" || term.operator === "%")),
  );
}

const CHOICE = 0;
const UNARY = 8;

/** An expression as a script. Its text must hold no `'`, for which scripts have no escape. */
export function printScript(
  expression: Expression,
  restate: (term: Expression) => Expression,
): string {
  function print(term: Expression, loosest: number): string {
    const value = restate(term);
    const within = (level: number, text: string): string => (level < loosest ? `(${text})` : text);
    switch (value.kind) {
      case "number":
      case "bool":
        return String(value.value);
      case "text":
        return `'${value.value}'`;
      case "name":
        return value.name;
      case "unary":
        return value.operator + print(value.operand, UNARY);
      case "binary": {
        const { operator, left, right } = value;
        const level = SCRIPT_PRECEDENCE[operator];
        const chains = level === SCRIPT_PRECEDENCE["=="];
        return within(
          level,
          `${print(left, level + Number(chains))} ${operator} ${print(right, level + 1)}`,
        );
      }
      case "choice": {
        const branches = `${print(value.then, CHOICE)} : ${print(value.otherwise, CHOICE)}`;
        return within(CHOICE, `${print(value.test, CHOICE + 1)} ? ${branches}`);
      }
      case "function": {
        const { name, operands } = value;
        const level = SCRIPT_PRECEDENCE["!="];
        return name === "bool"
          ? within(level, `${print(operands[0], level + 1)} != 0`)
          : `${name}(${operands.map((operand) => print(operand, CHOICE)).join(", ")})`;
      }
    }
  }
  return print(expression, CHOICE);
}
