import type { Expression, Rule } from "../model.js";
import type { FileContents } from "../reader.js";
import type { Cursor } from "./cursor.js";
import { BREAK_HINT, parseValue, refuseMisusedSymbol } from "./expressions.js";

const EXAMPLES: Readonly<Record<Rule["kind"], string>> = {
  never: "never crash: front < 100 && motors.left + motors.right > 0",
  always: "always honest: lamp == running(avoid)",
  whenever: "whenever bumped: bumper then motors.left <= 0 within 200",
  assume: "assume battery > 10",
};

export const RULE_KEYWORDS = Object.keys(EXAMPLES);

export function parseRule(cursor: Cursor, { rules }: FileContents): void {
  const keyword = cursor.next();
  const kind = keyword.text as Rule["kind"];
  const hint = `Write, say, \`${EXAMPLES[kind]}\`.`;

  function value(): Expression {
    if (!cursor.continues) cursor.unexpected("a value", BREAK_HINT);
    const parsed = parseValue(cursor);
    if (cursor.continues) refuseMisusedSymbol(cursor);
    return parsed;
  }

  function after(word: string): Expression {
    cursor.expect(word, hint);
    return value();
  }

  if (kind === "assume") {
    if (cursor.peek(1).text === ":")
      cursor.fail(cursor.peek().span, "An `assume` has no name.", hint);
    rules.push({ kind, condition: value(), span: keyword.span });
    return;
  }
  if (cursor.peek(1).text !== ":") {
    cursor.fail(keyword.span, `\`${kind}\` needs a name and a \`:\` before its condition.`, hint);
  }
  const { text: name, span } = cursor.name("the rule's name", hint);
  cursor.next("attached");
  const first = value();
  rules.push(
    kind === "whenever"
      ? { kind, name, trigger: first, condition: after("then"), within: after("within"), span }
      : { kind, name, condition: first, span },
  );
}
