import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { minify } from "terser";
import ts from "typescript";
import { TERSER_SETTINGS } from "../src/firmware/shrink.js";

const HEADER = `// Made from src/runtime/scripts by \`npm run minify\`. Do not edit.
import { code } from "./call.js";
`;
/** A script is often sent inside a JSON string, where double quotes would cost twice as much. */
const SINGLE_QUOTES = 1;

/** A file in ES5, with its constants inlined. */
interface Lowered {
  readonly file: ts.SourceFile;
  /** What each of its top-level names stands for: a statement, or the path of the file it comes from. */
  readonly names: ReadonlyMap<string, ts.Statement | string>;
}

/** The text of a module that has each function which the folder's files export, minified. */
export async function minifyScripts(folder: string): Promise<string> {
  const paths = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  const modules = lowered(paths);
  const entries = [HEADER];
  for (const path of paths) {
    const { file } = modules.get(path.replace(/\.ts$/, ".js"))!;
    for (const script of file.statements.filter(ts.isFunctionDeclaration)) {
      if (!(ts.getCombinedModifierFlags(script) & ts.ModifierFlags.Export)) continue;
      const name = script.name!.text;
      const type = `typeof import("../../runtime/scripts/${basename(file.fileName)}").${name}`;
      const text = JSON.stringify(await minified(standalone(script, modules)));
      entries.push(`// prettier-ignore\nexport const ${name} = code<${type}>(\n  ${text},\n);\n`);
    }
  }
  return entries.join("\n");
}

/** These files and all that they import, by their paths as JavaScript. */
function lowered(paths: readonly string[]): Map<string, Lowered> {
  const program = ts.createProgram(paths, {
    target: ts.ScriptTarget.ES5,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: ["lib.es5.d.ts"],
    types: [],
  });
  const modules = new Map<string, Lowered>();
  program.emit(undefined, (path, text) => {
    const file = ts.createSourceFile(path, text, ts.ScriptTarget.ES5, true);
    const names = file.statements.flatMap((statement) => {
      const source = ts.isImportDeclaration(statement)
        ? join(dirname(path), (statement.moduleSpecifier as ts.StringLiteral).text)
        : statement;
      return declaredBy(statement).map((name) => [name, source] as const);
    });
    modules.set(path, { file, names: new Map(names) });
  });
  return modules;
}

function declaredBy(statement: ts.Statement): string[] {
  if (ts.isFunctionDeclaration(statement)) return [statement.name!.text];
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.map(({ name }) => name.getText());
  const bindings = ts.isImportDeclaration(statement) && statement.importClause?.namedBindings;
  return bindings && ts.isNamedImports(bindings) ? bindings.elements.map((it) => it.getText()) : [];
}

/** A function as an expression, with the functions and variables that it uses moved inside it. */
function standalone(script: ts.FunctionDeclaration, modules: ReadonlyMap<string, Lowered>): string {
  const used = new Set<ts.Statement>([script]);
  const usedLater = new Set<ts.Statement>();
  function find(name: string, path: string): ts.Statement | undefined {
    const found = modules.get(path)?.names.get(name);
    return typeof found === "string" ? find(name, found) : found;
  }
  function visit(node: ts.Node): void {
    const found = ts.isIdentifier(node) && find(node.text, node.getSourceFile().fileName);
    if (found && found !== node.parent) {
      used.add(found);
      if (ts.findAncestor(node, ts.isFunctionLike) !== script) usedLater.add(found);
    }
    // `storage.write` is no use of a function called `write`.
    if (ts.isPropertyAccessExpression(node)) visit(node.expression);
    else node.forEachChild(visit);
  }
  used.forEach(visit);
  used.delete(script);
  const parameters = script.parameters.map((parameter) => parameter.getText());
  const statements = [...used, ...script.body!.statements];
  const own = new Set([...parameters, ...script.body!.statements.flatMap(declaredBy)]);
  for (const name of [...used].flatMap(declaredBy)) {
    if (own.has(name))
      throw new Error(`${script.name!.text} would have two things called ${name}.`);
    own.add(name);
  }
  const body = statements.map((node) => node.getText().replace(/^export /, ""));
  // The firmware's functions leave closures behind, which would keep their makers' text in memory.
  const folderOf = (node: ts.Node): string => dirname(node.getSourceFile().fileName);
  const spent = [...used].filter((it) => !usedLater.has(it) && folderOf(it) !== folderOf(script));
  const releases = spent.flatMap(declaredBy).map((name) => `${name} = 0;`);
  return `(function (${parameters.join()}) {${[...body, ...releases].join("\n")}})`;
}

async function minified(expression: string): Promise<string> {
  const { code } = await minify(expression, {
    ...TERSER_SETTINGS,
    // What a script evaluates makes no use of its variables.
    mangle: { ...TERSER_SETTINGS.mangle, eval: true },
    format: { ...TERSER_SETTINGS.format, quote_style: SINGLE_QUOTES },
  });
  return code!.replace(/;$/, "");
}
