import { minify } from "terser";
import ts from "typescript";
import { withReturnsClosed } from "../../../firmware/shrink.js";
import { namesIn, valueNodes } from "../syntax.js";
import { requirementsIn, type Requirement } from "./requirements.js";

/** One of Espruino's modules, ready for the firmware. */
export interface ModuleCode {
  /** In ASCII, with no comments. */
  readonly code: string;
  readonly requirements: readonly Requirement[];
  readonly names: ReadonlySet<string>;
  /** About how many of Espruino's variables it takes, once loaded. */
  readonly variables: number;
}

/** Espruino's tools send these to a compiler on the web. */
const NEEDS_COMPILER = /\bE\.(asm|compiledC)\(/;

/** It is written for Espruino already, so it is neither lowered nor renamed. An error says what it is instead. */
export async function moduleCodeOf(path: string, text: string): Promise<ModuleCode> {
  const code = await squeezed(text);
  // A word such as "Forbidden" would pass for a program.
  if (!/[=(]/.test(code)) throw new Error("has no code in it");
  const inline = NEEDS_COMPILER.exec(code);
  if (inline) throw new Error(`uses \`E.${inline[1]}\`, which Espalier cannot compile`);

  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true, ts.ScriptKind.TS);
  return {
    code,
    requirements: requirementsIn(file, checkerOf(file)),
    names: namesIn([file]),
    variables: variablesOf(file),
  };
}

async function squeezed(text: string): Promise<string> {
  try {
    const { code = "" } = await minify(text, {
      compress: false,
      mangle: false,
      parse: { bare_returns: true, html5_comments: false },
      format: { ascii_only: true, comments: false, keep_numbers: true },
    });
    return withReturnsClosed(code);
  } catch (error) {
    const { message, line } = error as Error & { line?: number };
    throw new Error(`is not JavaScript (line ${line}: ${message})`, { cause: error });
  }
}

export function checkerOf(file: ts.SourceFile): ts.TypeChecker {
  const options = { noLib: true, noResolve: true, types: [], allowNonTsExtensions: true };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => file };
  return ts.createProgram([file.fileName], options, host).getTypeChecker();
}

/** As measured on the RP2040, and rounded up. Its functions' code stays in flash. */
const VARIABLES = { module: 20, function: 8, parameter: 1, named: 3, item: 2 };

function variablesOf(file: ts.SourceFile): number {
  const costOf = (node: ts.Node): number => {
    if (ts.findAncestor(node.parent, ts.isFunctionLike)) return 0;
    if (ts.isFunctionLike(node))
      return VARIABLES.function + VARIABLES.parameter * node.parameters.length;
    if (ts.isArrayLiteralExpression(node)) return VARIABLES.item * node.elements.length;
    if (ts.isStringLiteralLike(node)) return Math.ceil(node.text.length / 9);
    return ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node) ? VARIABLES.named : 0;
  };
  return valueNodes(file).reduce((sum, node) => sum + costOf(node), VARIABLES.module);
}
