import { replaceBy, withFix } from "../../base/advice.js";
import type { Expression, Rule } from "../model.js";
import type { FileContents } from "../reader.js";
import type { Cursor } from "./cursor.js";
import { BREAK_HINT, parseValue, precedenceOf, refuseMisusedSymbol } from "./expressions.js";

const EXAMPLES: Readonly<Record<Rule["kind"], string>> = {
  never: "never crash: front < 100 && motors.left + motors.right > 0",
  always: "always honest: lamp == running(avoid)",
  whenever: "whenever bumped: bumper then motors.left <= 0 within 200",
  assume: "assume battery > 10",
};

const SIGNS = new Map([
  ["and", "&&"],
  ["or", "||"],
  ["not", "!"],
]);

export const RULE_KEYWORDS = Object.keys(EXAMPLES);

export function parseRule(cursor: Cursor, { rules }: FileContents): void {
  const keyword = cursor.next();
  const kind = keyword.text as Rule["kind"];
  const hint = `Write, say, \`${EXAMPLES[kind]}\`.`;

  function value(): Expression {
    if (!cursor.continues) cursor.unexpected("a value", BREAK_HINT);
    const parsed = parseValue(cursor);
    refuseRestOfValue(cursor);
    return parsed;
  }

  function add(rule: Rule): void {
    if (cursor.continues && cursor.peek().kind !== "end")
      cursor.unexpected("the end of the rule", hint);
    rules.push(rule);
  }

  function after(word: string): Expression {
    cursor.expect(word, hint);
    return value();
  }

  if (kind === "assume") {
    if (cursor.peek(1).text === ":")
      cursor.fail(cursor.peek().span, "An `assume` has no name.", hint);
    return add({ kind, condition: value(), span: keyword.span });
  }
  if (cursor.peek(1).text !== ":") {
    cursor.fail(keyword.span, `\`${kind}\` needs a name and a \`:\` before its condition.`, hint);
  }
  const { text: name, span } = cursor.name("the rule's name", hint);
  cursor.next("attached");
  const first = value();
  add(
    kind === "whenever"
      ? { kind, name, trigger: first, condition: after("then"), within: after("within"), span }
      : { kind, name, condition: first, span },
  );
}

/** Fails with advice if a value that has ended was meant to go on. */
function refuseRestOfValue(cursor: Cursor): void {
  const next = cursor.peek();
  if (!cursor.continues) {
    if (precedenceOf(next) > 0)
      cursor.fail(next.span, `A line cannot begin with \`${next.text}\`.`, BREAK_HINT);
    return;
  }
  refuseMisusedSymbol(cursor);
  const isAfterNot = cursor.previous.text === "not" && !cursor.at("then", "within", "");
  const { text, span } = isAfterNot ? cursor.previous : next;
  const sign = SIGNS.get(text);
  if (sign) {
    const hint = withFix(`Write \`${sign}\`.`, replaceBy(sign));
    cursor.fail(span, `\`${text}\` is not an operator.`, hint);
  }
}
