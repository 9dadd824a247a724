import ts from "typescript";
import { packagePath } from "../package-path.js";
import { assignedBy, isBuiltIn, valueNodes } from "./syntax.js";

const { factory, SyntaxKind } = ts;

/** What src/runtime/mends has a better version of, by the interface that declares it. */
const MENDED = {
  Math: ["round", "sqrt", "pow", "sin", "cos", "tan", "atan", "atan2", "asin", "acos"],
  String: ["indexOf", "includes"],
  Number: ["toFixed"],
};

const SHIFTS = [
  SyntaxKind.LessThanLessThanToken,
  SyntaxKind.LessThanLessThanEqualsToken,
  SyntaxKind.GreaterThanGreaterThanToken,
  SyntaxKind.GreaterThanGreaterThanEqualsToken,
  SyntaxKind.GreaterThanGreaterThanGreaterThanToken,
  SyntaxKind.GreaterThanGreaterThanGreaterThanEqualsToken,
];
/** JavaScript takes only these bits of a shift's count. Espruino leaves it to the processor. */
const COUNT_MASK = 31;
/** Up to this power Espruino multiplies, which is exact. */
const LAST_EXACT_POWER = 9;

/**
 * Rewrites what Espruino would get wrong in the project's files. It runs on the lowered code, where
 * `**`, templates and destructuring have become plain uses of the library.
 */
export function mendProjectCode(
  program: ts.Program,
  files: readonly ts.SourceFile[],
): ts.TransformerFactory<ts.SourceFile> {
  const checker = program.getTypeChecker();

  /** The library's interface that a member belongs to, as far as the types tell. */
  function ownerOf({ expression, name }: ts.PropertyAccessExpression): string | undefined {
    const written = ts.getParseTreeNode(name)?.parent;
    const isWritten = written && ts.isPropertyAccessExpression(written);
    // Otherwise the lowering made it.
    if (!isWritten && name.text === "concat") return isTemplate(expression) ? "String" : undefined;
    if (!isWritten)
      return ts.isIdentifier(expression) && expression.text === "Math" ? "Math" : undefined;
    const type = checker.getNonNullableType(checker.getTypeAtLocation(written.expression));
    const { symbol } = checker.getApparentType(checker.getBaseTypeOfLiteralType(type));
    return isBuiltIn(symbol, program) ? symbol.name : undefined;
  }

  const replacedByProject = files
    .flatMap(valueNodes)
    .flatMap((node) => assignedBy(node) ?? [])
    .filter(ts.isPropertyAccessExpression)
    .filter((target) => ownerOf(target) === "Math")
    .map(({ name }) => name.text);

  function isMended(
    node: ts.Node,
    owner: keyof typeof MENDED,
  ): node is ts.PropertyAccessExpression {
    if (!ts.isPropertyAccessExpression(node)) return false;
    const name = node.name.text;
    return (
      MENDED[owner].includes(name) && !replacedByProject.includes(name) && ownerOf(node) === owner
    );
  }

  return (context) => (file) => {
    if (!files.some(({ fileName }) => fileName === file.fileName)) return file;
    const modules = {
      math: factory.createUniqueName("math"),
      text: factory.createUniqueName("text"),
    };
    const mend = (module: keyof typeof modules, name: string): ts.Expression =>
      factory.createPropertyAccessExpression(modules[module], name);
    const call = (callee: ts.Expression, values: readonly ts.Expression[]): ts.Expression =>
      factory.createCallExpression(callee, undefined, values);
    const visited = (node: ts.Expression): ts.Expression => visit(node) as ts.Expression;

    function mendCall({
      expression: callee,
      arguments: values,
    }: ts.CallExpression): ts.Expression | undefined {
      if (!ts.isPropertyAccessExpression(callee)) return undefined;
      const name = callee.name.text;
      if (name === "pow" && isAtMost(values[1], LAST_EXACT_POWER)) {
        return call(ts.visitEachChild(callee, visit, context), values.map(visited));
      }
      if (name === "concat" && ownerOf(callee) === "String") {
        const texts = values.map((value) =>
          ts.isStringLiteral(value) ? value : call(mend("text", "asText"), [visited(value)]),
        );
        return call(visited(callee), texts);
      }
      if (!isMended(callee, "String") && !isMended(callee, "Number")) return undefined;
      return call(mend("text", name), [callee.expression, ...values].map(visited));
    }

    function visit(node: ts.Node): ts.Node {
      if (isMended(node, "Math") && ts.isIdentifier(node.expression))
        return mend("math", node.name.text);
      if (
        ts.isBinaryExpression(node) &&
        SHIFTS.includes(node.operatorToken.kind) &&
        !isAtMost(node.right, COUNT_MASK)
      ) {
        const count = factory.createBitwiseAnd(
          visited(node.right),
          factory.createNumericLiteral(COUNT_MASK),
        );
        return factory.updateBinaryExpression(node, visited(node.left), node.operatorToken, count);
      }
      return (
        (ts.isCallExpression(node) && mendCall(node)) || ts.visitEachChild(node, visit, context)
      );
    }

    const imports = Object.entries(modules).map(([module, name]) => importOf(module, name));
    const { statements } = ts.visitEachChild(file, visit, context);
    return factory.updateSourceFile(file, [...imports, ...statements]);
  };
}

function importOf(module: string, name: ts.Identifier): ts.ImportDeclaration {
  return factory.createImportDeclaration(
    undefined,
    factory.createImportClause(undefined, undefined, factory.createNamespaceImport(name)),
    factory.createStringLiteral(packagePath("src/runtime/mends", `${module}.ts`)),
  );
}

/** Whether it is a whole number, written out, from 0 to `most`. */
function isAtMost(node: ts.Node | undefined, most: number): boolean {
  return (
    node !== undefined &&
    ts.isNumericLiteral(node) &&
    /^\d+$/.test(node.text) &&
    Number(node.text) <= most
  );
}

/** A lowered template is a text and a chain of calls on it. */
function isTemplate(node: ts.Expression): boolean {
  const isLink = ts.isCallExpression(node) || ts.isPropertyAccessExpression(node);
  return isLink ? isTemplate(node.expression) : ts.isStringLiteral(node);
}
