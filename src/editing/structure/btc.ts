import { unquote, type Token } from "../../language/btc/lexer.js";
import { ARROWS, directionOf, isName } from "../../language/btc/operators.js";
import { printLabel } from "../../language/btc/print.js";
import { isCode, parseBtc, rangeOf, type BtcSyntax } from "../btc-syntax.js";
import { at, type Range } from "../text.js";
import type { Grammar, Item, Outline, WrittenPort } from "./outline.js";

/** Some tokens, of which each bracket has its partner. */
type Run = readonly Token[];

const whole = (run: Run): Range => rangeOf(run[0], run.at(-1));

/** The indexes of the tokens that are in no brackets, the outermost brackets included. */
function outermost(run: Run): number[] {
  let depth = 0;
  return run.flatMap(({ text }, index) => {
    if (text === "}" || text === ")") depth--;
    const isOutermost = depth === 0;
    if (text === "{" || text === "(") depth++;
    return isOutermost ? index : [];
  });
}

function split(run: Run, begins: (index: number) => boolean): Run[] {
  const starts = outermost(run).filter(begins);
  return starts.map((start, place) => run.slice(start, starts[place + 1]));
}

function onOneLine(run: Run): string {
  const gapBefore = (index: number): string =>
    index > 0 && rangeOf(run[index - 1]).to < run[index].offset ? " " : "";
  return run.map(({ text }, index) => gapBefore(index) + text.replaceAll("\n", "\\n")).join("");
}

function portsIn(list: Run): WrittenPort[] {
  return split(list, (index) => !!directionOf(list[index + 1])).map((run) => {
    const value = run.slice(2, run.findLastIndex(({ text }) => text !== ",") + 1);
    return {
      ...rangeOf(run[0], value.at(-1)),
      name: run[0].text,
      direction: directionOf(run[1]),
      value: onOneLine(value),
      valueRange: whole(value),
    };
  });
}

function isCall(head: Run): boolean {
  const [name, opener, first, arrow] = head;
  if (!isName(name.text) || ["true", "false", "if"].includes(name.text)) return false;
  const opensPorts = opener?.text === "(" && (first.text === ")" || !!directionOf(arrow));
  return head.length === 1 || (opensPorts && outermost(head).length === 3);
}

function outlineOf({ tokens, roles, firstError }: BtcSyntax): Outline {
  const statementsIn = (run: Run): Run[] => split(run, (index) => roles.get(run[index]) === "line");

  function nodeOf(statement: Run): Item {
    const [first, second] = statement;
    const isLabelled = second?.text === ":";
    const label = isLabelled ? (first.kind === "text" ? unquote(first) : first.text) : undefined;
    const run = statement.slice(isLabelled ? 2 : 0);
    const braces = outermost(run).filter((index) => ["{", "}"].includes(run[index].text));
    const blocks = braces.flatMap((open, place) => {
      if (place % 2) return [];
      const close = braces[place + 1];
      const lead = run.slice(place && braces[place - 1] + 1, open);
      const inside = { from: rangeOf(run[open]).to, to: run[close].offset };
      const children = statementsIn(run.slice(open + 1, close)).map(nodeOf);
      return { ...rangeOf(lead[0], run[close]), lead, inside, children };
    });
    const head = blocks[0]?.lead ?? run;
    const tail = blocks.length > 0 ? run.slice(braces.at(-1)! + 1) : [];
    const title = onOneLine(head) + (tail.length > 0 ? ` {…} ${onOneLine(tail)}` : "");
    const node = {
      ...whole(statement),
      role: "node",
      title,
      label,
      head: whole(head),
      names: [],
      ports: [],
    } as const;
    if (blocks.length > 1) {
      const children = blocks.map(({ lead, ...block }, place): Item => {
        const title = place > 0 ? onOneLine(lead) : lead[0].text === "if" ? "then" : "{…}";
        const from = place > 0 ? block.from : block.inside.from - 1;
        const head = place > 0 ? whole(lead) : at(from);
        return { ...block, from, role: "branch", title, head, names: [], ports: [] };
      });
      return { ...node, children };
    }
    const body = { inside: blocks[0]?.inside, children: blocks[0]?.children ?? [] };
    if (tail.length > 0 || !isCall(head)) return { ...node, ...body };
    const ports = portsIn(head.slice(2, -1));
    return { ...node, ...body, title: head[0].text, names: [rangeOf(head[0])], ports };
  }

  function treeOf(run: Run): Item {
    const sign = outermost(run).find((index) => run[index].text === "=")!;
    return {
      ...whole(run),
      role: "tree",
      title: run[1].text,
      names: [rangeOf(run[1])],
      head: whole(run.slice(0, sign)),
      ports: [],
      children: [nodeOf(run.slice(sign + 1))],
    };
  }

  const ranges = (wanted: Token["kind"]): Range[] =>
    tokens.filter(({ kind }) => kind === wanted).map((token) => rangeOf(token));
  const declarations = firstError ? [] : statementsIn(tokens.filter(isCode));
  return {
    trees: declarations.filter(([{ text }]) => text === "tree").map(treeOf),
    syntaxError: firstError,
    comments: ranges("comment"),
    verbatim: ranges("text"),
  };
}

/** `isFree` is as for `FreeWords`. */
export function btcGrammar(file: string, isFree: (word: string) => boolean): Grammar {
  return {
    read: (source) => outlineOf(parseBtc(file, source, isFree)),
    sequence: { opening: "Sequence {", closing: "}" },
    addInside: ({ to }) => ({ ...at(to), insert: " {}" }),

    setPort({ ports, names: [called], head }, { name, direction, value }) {
      const given = ports.findLast((port) => port.name === name);
      const arrow = ARROWS[direction ?? given?.direction ?? "in"];
      if (given && arrow === ARROWS[given.direction!])
        return { ...given.valueRange, insert: value };
      const mapping = `${name} ${arrow} ${value}`;
      if (given) return { from: given.from, to: given.to, insert: mapping };
      if (ports.length > 0) return { ...at(ports.at(-1)!.to), insert: `, ${mapping}` };
      return { from: called.to, to: head.to, insert: ` (${mapping})` };
    },

    removePort({ ports, names: [called], head }, port) {
      const [before, after] = [-1, 1].map((step) => ports[ports.indexOf(port) + step]);
      if (after) return { from: port.from, to: after.from, insert: "" };
      if (before) return { from: before.to, to: port.to, insert: "" };
      return { from: called.to, to: head.to, insert: "" };
    },

    setLabel: ({ from, head }, label) => ({
      from,
      to: head.from,
      insert: label && printLabel(label),
    }),
  };
}
