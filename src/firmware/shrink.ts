import type { Program } from "acorn";
import { minify, type MinifyOptions } from "terser";
import { functionAround, isCalled, nodesIn, parse, variableName, type Node } from "./syntax.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const shortName = (n: number): string =>
  (n < LETTERS.length ? "" : shortName(Math.floor(n / LETTERS.length) - 1)) +
  LETTERS[n % LETTERS.length];

/** The few that Espruino survives: it hoists nothing, and most compression gives wrong answers there. */
export const TERSER_SETTINGS = {
  ecma: 5,
  compress: { defaults: false, hoist_funs: true, join_vars: true, booleans: true },
  // `of` is a keyword on Espruino.
  mangle: { toplevel: true, nth_identifier: { get: (n) => shortName(n).replace(/^of$/, "o_") } },
  format: { ascii_only: true, comments: false },
} satisfies MinifyOptions;

/**
 * Minifies a bundle.
 *
 * The top level stays global, as a wrapper would cost three variables for every closure. Its names
 * start with an underscore, out of the way of anyone typing at the console.
 */
export async function shrink(code: string): Promise<string> {
  const program = parse(code);
  const globals = new Map(topLevelNames(program).map((name, i) => [name, `_${shortName(i)}`]));
  const minified = await minify(code, {
    ...TERSER_SETTINGS,
    nameCache: {
      vars: { props: Object.fromEntries([...globals].map(([from, to]) => [`$${from}`, to])) },
    },
  });
  const spent = calledOnlyAtBoot(program).map((name) => globals.get(name));
  return `${withReturnsClosed(minified.code!)}"${spent.join(" ")}".split(" ").map(function(n){delete global[n]})`;
}

/** Espruino throws at a bare `return` that is the last thing in a function, unless a `;` follows. */
export function withReturnsClosed(code: string): string {
  const ends = nodesIn(parse(code))
    .filter((node) => node.type === "ReturnStatement" && functionAround(node)?.end === node.end + 1)
    .filter(({ start, end }) => code.slice(start, end) === "return")
    .map(({ end }) => end);
  return [0, ...ends].map((from, i) => code.slice(from, ends[i])).join(";");
}

function topLevelNames(program: Program): string[] {
  const names = nodesIn(program).flatMap((node) => {
    const declares = node.type === "FunctionDeclaration" || node.type === "VariableDeclarator";
    return declares && !functionAround(node) ? variableName(node.id!)! : [];
  });
  return [...new Set(names)];
}

/** Each such function would hold six variables or more for ever. Its closures live on without it. */
function calledOnlyAtBoot(program: Program): string[] {
  const declared = program.body.filter((node) => node.type === "FunctionDeclaration");
  const functions = new Map<Node, string>(declared.map((each) => [each, each.id.name]));
  const ownNames = new Set<Node>(declared.map(({ id }) => id));
  const uses = nodesIn(program).filter((node) => variableName(node) && !ownNames.has(node));

  const spent = new Set(functions.values());
  function isCallAtBoot(use: Node): boolean {
    const caller = functionAround(use);
    return isCalled(use) && (!caller || spent.has(functions.get(caller) ?? ""));
  }
  // Keeping one function can keep those that it calls.
  for (let before = -1; before !== spent.size;) {
    before = spent.size;
    for (const use of uses) if (!isCallAtBoot(use)) spent.delete(variableName(use)!);
  }
  return [...spent];
}
