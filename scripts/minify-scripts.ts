import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { minify } from "terser";
import ts from "typescript";
import { TERSER_SETTINGS } from "../src/firmware/shrink.js";

const HEADER = `// Made from src/runtime/scripts by \`npm run minify\`. Do not edit.
import { code } from "./call.js";
`;
/** A script is often sent inside a JSON string, where double quotes would cost twice as much. */
const SINGLE_QUOTES = 1;

/** The text of a module that has each function which the folder's files export, minified. */
export async function minifyScripts(folder: string): Promise<string> {
  const functions = loweredFunctions(folder);
  const entries = [HEADER];
  for (const script of functions.values()) {
    if (!(ts.getCombinedModifierFlags(script) & ts.ModifierFlags.Export)) continue;
    const name = script.name!.text;
    const type = `typeof import("../../runtime/scripts/${script.getSourceFile().fileName}").${name}`;
    const text = JSON.stringify(await minified(standalone(script, functions)));
    entries.push(`// prettier-ignore\nexport const ${name} = code<${type}>(\n  ${text},\n);\n`);
  }
  return entries.join("\n");
}

/** The top-level functions by name, in ES5 and with their constants inlined. */
function loweredFunctions(folder: string): Map<string, ts.FunctionDeclaration> {
  const paths = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  const program = ts.createProgram(paths, {
    target: ts.ScriptTarget.ES5,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: ["lib.es5.d.ts"],
    types: [],
  });
  const functions = new Map<string, ts.FunctionDeclaration>();
  for (const path of paths) {
    program.emit(program.getSourceFile(path), (name, text) => {
      const file = ts.createSourceFile(basename(name), text, ts.ScriptTarget.ES5, true);
      for (const statement of file.statements) {
        if (ts.isFunctionDeclaration(statement) && !functions.has(statement.name!.text)) {
          functions.set(statement.name!.text, statement);
        } else if (!ts.isImportDeclaration(statement) || !/"\.\//.test(statement.getText())) {
          throw new Error(
            `A script can use only functions from its folder, each with a name of its own: ${statement.getText()}`,
          );
        }
      }
    });
  }
  return functions;
}

/** A function as an expression, with those that it uses moved inside it. */
function standalone(
  script: ts.FunctionDeclaration,
  functions: ReadonlyMap<string, ts.FunctionDeclaration>,
): string {
  const used = new Set([script]);
  function visit(node: ts.Node): void {
    if (ts.isIdentifier(node) && functions.has(node.text)) used.add(functions.get(node.text)!);
    // `storage.write` is no use of a function called `write`.
    if (ts.isPropertyAccessExpression(node)) visit(node.expression);
    else node.forEachChild(visit);
  }
  used.forEach(visit);
  used.delete(script);
  const parameters = script.parameters.map((parameter) => parameter.getText());
  const body = [...used, ...script.body!.statements].map((node) =>
    node.getText().replace(/^export /, ""),
  );
  return `(function (${parameters.join()}) {${body.join("\n")}})`;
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
