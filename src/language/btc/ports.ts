import { respell, withFix } from "../../base/advice.js";
import type { PortMapping } from "../model.js";
import { isUnit } from "../units.js";
import type { Cursor } from "./cursor.js";
import { opensPorts, parseValue } from "./expressions.js";
import { unquote } from "./lexer.js";
import { ARROWS, directionOf, isName } from "./operators.js";

const PORT_HINT = "Ports are written `(input <- value, output -> variable)`.";

/** Whether a port list follows a node's name. `A (B)` is two nodes, but `A (5)` is a mistake. */
export function atPorts(cursor: Cursor): boolean {
  if (opensPorts(cursor, 0)) return true;
  if (!cursor.at("(") || cursor.atLineStart) return false;
  const [first, second] = [cursor.peek(1), cursor.peek(2)];
  if (first.kind === "number" || first.kind === "text") return [",", ")"].includes(second.text);
  if (first.kind !== "name") return first.text === "-" && cursor.peek(3).text === ",";
  const isValue = second.kind === "number" || second.kind === "text";
  return isValue || ["=", ":", ","].includes(second.text);
}

/** The mappings in a port list, or undefined if any has a syntax error. */
export function parsePorts(cursor: Cursor): PortMapping[] | undefined {
  const opener = cursor.next();
  const ports: (PortMapping | undefined)[] = [];
  while (!cursor.at(")", "{", "}") && !cursor.atBoundary && !atNextChild(cursor)) {
    const first = cursor.peek();
    const port = cursor.attempt(() => cursor.nested(() => parseMapping(cursor), true));
    if (!port) cursor.skipItem(first);
    ports.push(port);
    while (cursor.accept(","));
  }
  cursor.closeBracket(opener);
  return ports.every((port) => port !== undefined) ? ports : undefined;
}

/** Whether the line looks like the next child, after a port list that was left open. */
function atNextChild(cursor: Cursor): boolean {
  if (!cursor.atLineStart || directionOf(cursor.peek(1))) return false;
  return cursor.previous.text !== "," && cursor.previous.text !== "(";
}

function parseMapping(cursor: Cursor): PortMapping {
  const { text: port, span } = cursor.name("a port's name", PORT_HINT);
  const direction = directionOf(cursor.peek());
  if (!direction) {
    const hint = `Write \`${port} <- value\` or \`${port} -> variable\`.`;
    cursor.unexpected("an arrow", cursor.at("=") ? withFix(hint, respell("=", "<-")) : hint);
  }
  cursor.next();
  const first = cursor.peek();
  const value = parseValue(cursor);
  const [last, next] = [cursor.previous, cursor.peek()];
  if (last.kind === "number" && isUnit(next.text) && [",", ")"].includes(cursor.peek(1).text)) {
    const hint = `Write \`${last.text}${next.text}\`.`;
    cursor.fail(next.span, "A unit follows its number with no space.", hint);
  }
  if (direction !== "in" && value.kind !== "name") {
    const meant = first.kind === "text" && isName(unquote(first)) ? unquote(first) : "variable";
    cursor.fail(
      value.span,
      `\`${ARROWS[direction]}\` writes to a variable, so a variable's name must follow it.`,
      `Write \`${port} ${ARROWS[direction]} ${meant}\`, with no quotes.`,
    );
  }
  return { port, direction, value, span };
}
