import ts from "typescript";
import type { Diagnostic } from "../../base/diagnostics.js";
import { RULES, type Problem } from "./board-code-rules.js";
import { isEspruinoGlobal } from "./espruino-library.js";
import { assignedBy, isPackageName, spanAt, valueNodes } from "./syntax.js";

/** TypeScript's errors for code that it cannot find, or cannot turn into ES5. */
const CANNOT_LOWER = new Set([1250, 1251, 1252, 2307, 2737, 2791, 2802, 18028]);
const UNKNOWN_NAME = new Set([2304, 2552, 2580, 2581, 2583, 2584, 2585, 2591, 2592, 2693]);

/**
 * Finds what Espruino would refuse or silently get wrong in a project's leaves and robot extension,
 * even once lowered to ES5. Other type errors are the editor's business.
 */
export function checkBoardCode(program: ts.Program, files: readonly ts.SourceFile[]): Diagnostic[] {
  const nodes = files.flatMap(valueNodes);
  const assignments = nodes.flatMap((node) => assignedBy(node) ?? []);
  const context = { program, checker: program.getTypeChecker(), assignments };
  const problems = nodes.flatMap((node) => {
    const problem = RULES.map((rule) => rule(node, context)).find(Boolean);
    return problem ? [at(node.getSourceFile(), node.getStart(), node.getWidth(), problem)] : [];
  });
  const all = [...files.flatMap((file) => compilerProblems(program, file)), ...problems];
  return all.sort(({ span: a }, { span: b }) => a.file.localeCompare(b.file) || a.line - b.line);
}

function compilerProblems(program: ts.Program, file: ts.SourceFile): Diagnostic[] {
  const nodes = valueNodes(file);
  const syntax = program.getSyntacticDiagnostics(file);
  return [...syntax, ...program.getSemanticDiagnostics(file)].flatMap((error) => {
    const { code, start = 0, length = 1 } = error;
    const node = nodes.findLast((each) => each.getStart() === start);
    if (UNKNOWN_NAME.has(code)) {
      if (!node || isEspruinoGlobal(node.getText())) return [];
      const hint = "If your board does have it, `declare` it in this file.";
      return [at(file, start, length, { message: `Espruino has no \`${node.getText()}\`.`, hint })];
    }
    const fatal =
      (syntax as readonly ts.Diagnostic[]).includes(error) || (node && CANNOT_LOWER.has(code));
    if (!fatal || (node && isPackageName(node))) return [];
    return [
      at(file, start, length, { message: ts.flattenDiagnosticMessageText(error.messageText, " ") }),
    ];
  });
}

function at(file: ts.SourceFile, start: number, length: number, problem: Problem): Diagnostic {
  const span = spanAt(file, start, length);
  return { severity: "error", code: "not-on-espruino", ...problem, span };
}
