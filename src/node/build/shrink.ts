import { minify, type MinifyOptions } from "terser";
import ts from "typescript";

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const shortName = (n: number): string =>
  (n < LETTERS.length ? "" : shortName(Math.floor(n / LETTERS.length) - 1)) +
  LETTERS[n % LETTERS.length];

export function isPropertyName(node: ts.Node): boolean {
  const { parent } = node;
  return (
    (ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent)) &&
    parent.name === node
  );
}

/**
 * Shortens the properties of each interface that is marked `@shorten`, in the chosen files. It goes
 * by type and not by name, so that no option of Espruino's, and nothing of the project's, is touched.
 */
export function shortenProperties(
  checker: ts.TypeChecker,
  applies: (file: string) => boolean,
): ts.TransformerFactory<ts.SourceFile> {
  function shortened(name: ts.Identifier, owner: ts.Type | undefined): string | undefined {
    const member = owner?.getNonNullableType().getProperty(name.text)?.declarations?.[0];
    const declared = member?.parent;
    if (!declared || !ts.isInterfaceDeclaration(declared)) return undefined;
    if (!ts.getJSDocTags(declared).some(({ tagName }) => tagName.text === "shorten"))
      return undefined;
    return shortName(declared.members.findIndex((each) => each === member));
  }

  return (context) => (file) => {
    function visit(node: ts.Node): ts.Node {
      const { parent } = node;
      if (ts.isShorthandPropertyAssignment(node)) {
        const name = shortened(node.name, checker.getContextualType(node.parent));
        return name ? ts.factory.createPropertyAssignment(name, node.name) : node;
      }
      if (!ts.isIdentifier(node) || !isPropertyName(node))
        return ts.visitEachChild(node, visit, context);
      const owner = ts.isPropertyAccessExpression(parent)
        ? checker.getTypeAtLocation(parent.expression)
        : checker.getContextualType(parent.parent as ts.ObjectLiteralExpression);
      const name = shortened(node, owner);
      return name ? ts.factory.createIdentifier(name) : node;
    }
    return applies(file.fileName) ? ts.visitEachChild(file, visit, context) : file;
  };
}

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
  const file = ts.createSourceFile("bundle.js", code, ts.ScriptTarget.ES5, true);
  const globals = new Map(topLevelNames(file).map((name, i) => [name, `_${shortName(i)}`]));
  const minified = await minify(code, {
    ...TERSER_SETTINGS,
    nameCache: {
      vars: { props: Object.fromEntries([...globals].map(([from, to]) => [`$${from}`, to])) },
    },
  });
  const spent = calledOnlyAtBoot(file).map((name) => globals.get(name));
  return `${withReturnsClosed(minified.code!)}"${spent.join(" ")}".split(" ").map(function(n){delete global[n]})`;
}

/** Espruino throws at a bare `return` that is the last thing in a function, unless a `;` follows. */
export function withReturnsClosed(code: string): string {
  const ends: number[] = [];
  (function visit(node: ts.Node): void {
    const isBare = ts.isReturnStatement(node) && node.getText() === "return";
    if (isBare && ts.findAncestor(node, ts.isFunctionLike)?.end === node.end + 1)
      ends.push(node.end);
    node.forEachChild(visit);
  })(ts.createSourceFile("bundle.js", code, ts.ScriptTarget.ES5, true));
  return [0, ...ends].map((from, i) => code.slice(from, ends[i])).join(";");
}

function topLevelNames(file: ts.SourceFile): string[] {
  const names = new Set<string>();
  (function visit(node: ts.Node): void {
    const declares = ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node);
    if (declares && !ts.isCatchClause(node.parent)) names.add(node.name!.getText());
    if (!ts.isFunctionLike(node)) node.forEachChild(visit);
  })(file);
  return [...names];
}

/** Each such function would hold six variables or more for ever. Its closures live on without it. */
function calledOnlyAtBoot(file: ts.SourceFile): string[] {
  const functions = new Map<ts.Node, string>(
    file.statements.filter(ts.isFunctionDeclaration).map((each) => [each, each.name!.text]),
  );
  const uses: ts.Identifier[] = [];
  (function visit(node: ts.Node): void {
    const isUse = ts.isIdentifier(node) && !functions.has(node.parent) && !isPropertyName(node);
    if (isUse) uses.push(node);
    node.forEachChild(visit);
  })(file);

  const spent = new Set(functions.values());
  function isCallAtBoot(use: ts.Identifier): boolean {
    const caller = ts.findAncestor(use, ts.isFunctionLike);
    const isCalled = ts.isCallExpression(use.parent) && use.parent.expression === use;
    return isCalled && (!caller || spent.has(functions.get(caller) ?? ""));
  }
  // Keeping one function can keep those that it calls.
  for (let before = -1; before !== spent.size;) {
    before = spent.size;
    for (const use of uses) if (!isCallAtBoot(use)) spent.delete(use.text);
  }
  return [...spent];
}
