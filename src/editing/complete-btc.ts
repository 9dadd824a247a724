/** It goes by the tokens before the cursor, as text that is being typed seldom parses. */

import { TYPE_NAMES } from "../compiler/check/type.js";
import type { Token } from "../language/btc/lexer.js";
import { ARROWS, directionOf, FUNCTIONS, RUNNING } from "../language/btc/operators.js";
import { RULE_KEYWORDS } from "../language/btc/rules.js";
import { DECLARING_WORDS, isCode, PARAMETER_WORDS, rangeOf, tokensOf } from "./btc-syntax.js";
import { Offers, type Completion, type Offer } from "./offers.js";
import type { Program } from "./program.js";
import { ONLY_IN_RULES, type NodeInfo } from "./vocabulary.js";

const SNIPPETS = {
  tree: "tree ${1:Name} = Sequence {\n\t${2}\n}",
  param: "param ${1:name} = ${2:0}",
  const: "const ${1:name} = ${2:0}",
  stored: "stored var ${1:name} = ${2:0}",
  import: 'import "${1}"',
  never: "never ${1:name}: ${2}",
  always: "always ${1:name}: ${2}",
  whenever: "whenever ${1:name}: ${2} then ${3} within ${4:200ms}",
  if: "if (${1}) {\n\t${2}\n}",
  while: "while (${1}) {\n\t${2}\n}",
  else: "else {\n\t${1}\n}",
};

/** The declaration that the cursor is in, as far as the cursor. */
function declarationAt(before: readonly Token[]): readonly Token[] {
  let [start, depth] = [0, 0];
  before.forEach(({ text, breaksBefore, span }, index) => {
    // A brace that is left open above must not spoil what follows.
    const isTop = depth <= 0 || (span.column === 1 && text !== "var");
    if (breaksBefore > 0 && isTop && DECLARING_WORDS.includes(text)) [start, depth] = [index, 0];
    depth += Number(text === "{") - Number(text === "}");
  });
  return before.slice(start);
}

function openBrackets(tokens: readonly Token[]): number[] {
  const open: number[] = [];
  tokens.forEach(({ text }, index) => {
    if (text === "(" || text === "{") open.push(index);
    if (text === ")" && tokens[open.at(-1)!]?.text === "(") open.pop();
    if (text === "}")
      open.splice(
        Math.max(
          0,
          open.findLastIndex((each) => tokens[each].text === "{"),
        ),
      );
  });
  return open;
}

function endsValue({ kind, text }: Token): boolean {
  return kind !== "symbol" || text === ")" || text === "}";
}

class Context {
  private readonly tokens: readonly Token[];
  private readonly last?: Token;
  private readonly open: number[];
  private readonly keyword?: string;

  constructor(
    private readonly offers: Offers,
    private readonly entry: string,
    before: readonly Token[],
    private readonly after: readonly Token[],
    private readonly startsLine: boolean,
  ) {
    this.tokens = declarationAt(before);
    this.last = this.tokens.at(-1);
    this.open = openBrackets(this.tokens);
    this.keyword = this.tokens[0]?.text;
  }

  private get isInRule(): boolean {
    return RULE_KEYWORDS.includes(this.keyword ?? "");
  }

  private get tree(): string | undefined {
    return this.keyword === "tree" ? this.tokens[1]?.text : this.isInRule ? this.entry : undefined;
  }

  /** The node whose port list the cursor is in. */
  private get called(): NodeInfo | undefined {
    const opener = this.open.at(-1);
    const isList = opener !== undefined && opener > 2 && this.tokens[opener].text === "(";
    return isList && this.keyword === "tree"
      ? this.offers.node(this.tokens[opener - 1].text)
      : undefined;
  }

  private get port(): NodeInfo["ports"][number] | undefined {
    const arrow = this.tokens.findLastIndex((token) => directionOf(token));
    return this.called?.ports.find(({ name }) => name === this.tokens[arrow - 1]?.text);
  }

  inString(): Offer[] {
    if (this.last?.text === "import") return this.offers.files();
    return this.offers.values(this.port?.choices ?? []);
  }

  inCode(): Offer[] {
    const { offers, tokens, last, open, keyword, startsLine } = this;
    if (!last || (open.length === 0 && startsLine && last.text !== "=")) {
      return offers.keywords(DECLARING_WORDS, SNIPPETS);
    }
    const declares = (token?: Token): boolean =>
      !!token &&
      (token === tokens[0] ||
        token.text === "var" ||
        (this.isInParameters && PARAMETER_WORDS.includes(token.text)));
    if (last.text === "stored" && tokens.length === 1) return offers.keywords(["var"]);
    if (!startsLine && declares(last) && keyword !== "assume") return [];
    if (last.text === ":" && declares(tokens.at(-3)) && !this.isInRule)
      return offers.values(TYPE_NAMES);
    if (this.isInParameters && (startsLine || ["(", ",", "{"].includes(last.text))) {
      return offers.keywords(
        PARAMETER_WORDS.filter((word) => keyword === "tree" || !word.startsWith("child")),
      );
    }
    if (this.isInRule) return this.inRule(last);
    if (keyword !== "tree" || this.isInParameters) {
      return endsValue(last) && last.text !== "in"
        ? []
        : offers.variables(undefined).filter(({ kind }) => kind === "constant");
    }
    const { called } = this;
    return called ? this.inPorts(called, last) : this.inTree(last);
  }

  private get isInParameters(): boolean {
    return this.open[0] === 2 && (this.keyword === "tree" || this.keyword === "node");
  }

  private values(): Offer[] {
    const { offers } = this;
    const functions = this.isInRule ? [RUNNING, ...FUNCTIONS] : FUNCTIONS;
    return [
      ...offers.variables(this.tree),
      ...offers.functions(functions),
      ...offers.values([...(this.isInRule ? [ONLY_IN_RULES.name] : []), "true", "false"]),
    ];
  }

  private inRule(last: Token): Offer[] {
    const { offers, tokens, keyword } = this;
    if (last.text === "(" && tokens.at(-2)?.text === RUNNING) return offers.watchable();
    const clauses = keyword === "whenever" ? ["then", "within"] : [];
    if (!endsValue(last) || tokens.length === 1 || clauses.includes(last.text))
      return this.values();
    return offers.keywords(
      clauses.filter((word) => !tokens.some(({ text }) => text === word)).slice(0, 1),
    );
  }

  private inPorts(node: NodeInfo, last: Token): Offer[] {
    const { offers, tokens, after } = this;
    if (last.text === "(" || last.text === "," || endsValue(last)) {
      const end = after.findIndex(
        ({ text }, index) =>
          "{}".includes(text) || (text === "(" && /^[A-Z]/.test(after[index - 1]?.text)),
      );
      const list = [
        ...tokens.slice(this.open.at(-1)),
        ...after.slice(0, end < 0 ? undefined : end),
      ];
      const given = list.filter((_, index) => directionOf(list[index + 1])).map(({ text }) => text);
      const hasArrow = directionOf(after[0]) !== undefined;
      return offers.ports(node, given, ({ name, direction }) =>
        hasArrow ? undefined : `${name} ${ARROWS[direction]} `,
      );
    }
    if ((directionOf(last) ?? "in") !== "in") return offers.variables(this.tree, true);
    return [
      ...offers.values(this.port?.choices?.map((choice) => `"${choice}"`) ?? []),
      ...this.values(),
    ];
  }

  private inTree(last: Token): Offer[] {
    const { offers, tokens, open, after, startsLine } = this;
    const isInFunction = open.some(
      (opener) => tokens[opener].text === "(" && FUNCTIONS.includes(tokens[opener - 1].text),
    );
    const isRoot = last.text === "=" && open.length === 0;
    const mayBeNode =
      isRoot || endsValue(last) || ["{", "(", "!", "&&", "||", ":"].includes(last.text);
    if (isInFunction || !mayBeNode) return this.values();
    const endsLine = !after[0] || after[0].breaksBefore > 0 || after[0].text === "}";
    const joins = [
      ...(last.text === "}" ? ["else"] : []),
      ...(endsValue(last) && !startsLine ? ["until"] : []),
    ];
    return [
      ...offers.keywords(joins, SNIPPETS),
      ...offers.nodes(endsLine),
      ...this.values(),
      ...offers.keywords(["if", "while", "var"], SNIPPETS),
    ];
  }
}

export function completeBtc(
  program: Program,
  file: string,
  offset: number,
): Completion | undefined {
  const source = program.sourceOf(file);
  const all = tokensOf(source);
  const current = all.find((token) => token.offset < offset && offset <= rangeOf(token).to);
  if (current?.kind === "comment" || current?.kind === "number") return undefined;
  const isClosed = (text: Token): boolean =>
    text.span.length > 1 && source[rangeOf(text).to - 1] === '"';
  const isInString =
    current?.kind === "text" && (offset < rangeOf(current).to || !isClosed(current));
  const word = current?.kind === "name" || isInString ? current : undefined;
  // The lexer skips the dot in `front.`, which has nothing after it yet.
  const dotted =
    source[offset - 1] === "."
      ? all.find((token) => token.kind === "name" && rangeOf(token).to === offset - 1)
      : undefined;
  const start = (word ?? dotted)?.offset ?? offset;
  const typed = { from: isInString ? start + 1 : start, to: offset };

  const code = all.filter(isCode);
  const before = code.filter((token) => token.offset < start);
  const after = code.filter((token) => token.offset >= offset);
  const previous = before.at(-1);
  const startsLine = !previous || source.slice(rangeOf(previous).to, start).includes("\n");
  const context = new Context(
    new Offers(program, file, typed),
    program.document.entry,
    before,
    after,
    startsLine,
  );
  return { ...typed, offers: isInString ? context.inString() : context.inCode() };
}
