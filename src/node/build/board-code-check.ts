import ts from "typescript";
import type { Diagnostic } from "../../base/diagnostics.js";
import {
  isEspruinoGlobal,
  LATER_MEMBERS,
  MISSING_GLOBALS,
  MISSING_MEMBERS,
  unsupportedInPattern,
} from "./espruino-library.js";

interface Problem {
  message: string;
  hint?: string;
}

interface Context {
  program: ts.Program;
  checker: ts.TypeChecker;
  /** Every place in the project's code that assigns to something. */
  assignments: ts.Expression[];
}

type Rule = (node: ts.Node, context: Context) => Problem | false | undefined;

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
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  const span = { file: file.fileName, line: line + 1, column: character + 1, length };
  return { severity: "error", code: "not-on-espruino", ...problem, span };
}

/** Every node that is still there once the types are gone. */
function valueNodes(root: ts.Node): ts.Node[] {
  const nodes: ts.Node[] = [];
  (function visit(node: ts.Node): void {
    const isType = ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
    if (isType || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return;
    if (ts.isImportDeclaration(node) && node.importClause?.isTypeOnly) return;
    if (ts.isExportDeclaration(node) && node.isTypeOnly) return;
    nodes.push(node);
    node.forEachChild(visit);
  })(root);
  return nodes;
}

function isPackageName(node: ts.Node): boolean {
  const inImport = ts.isImportDeclaration(node.parent) || ts.isExportDeclaration(node.parent);
  return inImport && ts.isStringLiteral(node) && !/^(\.|espalier$)/.test(node.text);
}

export function assignedBy(node: ts.Node): ts.Expression | undefined {
  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken;
    const assigns = kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
    return assigns ? node.left : undefined;
  }
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  const steps = [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken];
  return steps.includes(node.operator) ? node.operand : undefined;
}

function isBuiltIn(symbol: ts.Symbol | undefined, { program }: Context): boolean {
  const file = symbol?.declarations?.[0]?.getSourceFile();
  return file !== undefined && program.isSourceFileDefaultLibrary(file);
}

/** The name under which the library's lists know an interface. */
function listName(name: string): string {
  return name.replace(/^Readonly/, "").replace(/^(Ui|I|Float)\w*\d+(Clamped)?Array/, "TypedArray");
}

function isArray(node: ts.Node, { checker }: Context): boolean {
  const type = checker.getNonNullableType(checker.getTypeAtLocation(node));
  return checker.isArrayType(type) || checker.isTupleType(type);
}

const syntax: Rule = (node) => {
  if (ts.isLabeledStatement(node)) {
    return { message: "Espruino has no labels.", hint: "Use a flag, or return from a function." };
  }
  if (ts.isSpreadElement(node)) {
    return { message: "Spread goes wrong on Espruino.", hint: "Use `concat`, `slice` or `apply`." };
  }
  const isGenerator = ts.isFunctionLike(node) && "asteriskToken" in node && node.asteriskToken;
  if (isGenerator || node.kind === ts.SyntaxKind.AsyncKeyword) {
    const hint = "Return RUNNING, and go on in the next tick.";
    return { message: "Espruino has no async functions or generators.", hint };
  }
  if (ts.isDefaultClause(node) && node.parent.clauses.at(-1) !== node) {
    return { message: "On Espruino no `case` may follow `default`.", hint: "Put `default` last." };
  }
  if (ts.isPrivateIdentifier(node)) {
    return { message: "Espruino has no `#private` members.", hint: "Use `private`." };
  }
  if (ts.isIdentifier(node) && node.text === "arguments") {
    return { message: "`arguments` differs on Espruino.", hint: "Use a rest parameter." };
  }
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
    return { message: "Espruino has no `import()`.", hint: "Import it at the top of the file." };
  }
  return undefined;
};

const packageImport: Rule = (node) =>
  ts.isStringLiteral(node) &&
  isPackageName(node) && {
    message: `Code for the board cannot import ${node.getText()}.`,
    hint: 'It may import "espalier" and the project\'s own files. For types, use `import type`.',
  };

const missingGlobal: Rule = (node, context) =>
  ts.isIdentifier(node) &&
  MISSING_GLOBALS.has(node.text) &&
  isBuiltIn(context.checker.getSymbolAtLocation(node), context) && {
    message: `Espruino has no \`${node.text}\`.`,
  };

const missingMember: Rule = (node, context) => {
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const { checker } = context;
  const name = node.name.text;
  if (/^(Array|String)\.prototype$/.test(node.expression.getText())) {
    return { message: `Espruino has no \`${node.getText()}\`.`, hint: `Write \`[].${name}\`.` };
  }
  const receiver = checker.getNonNullableType(checker.getTypeAtLocation(node.expression));
  const member = checker.getSymbolAtLocation(node.name);
  let missing: boolean;
  if (member?.declarations) {
    const owner = member.declarations[0].parent;
    const isLibrary = isBuiltIn(member, context) && ts.isInterfaceDeclaration(owner);
    missing = isLibrary && MISSING_MEMBERS[listName(owner.name.text)]?.has(name) === true;
  } else {
    const { symbol } = checker.getApparentType(receiver);
    const owner = isArray(node.expression, context) ? "Array" : symbol?.name;
    const isLibrary = owner === "Array" || (isBuiltIn(symbol, context) && owner !== "__type");
    missing = !member && isLibrary && !LATER_MEMBERS[listName(owner)]?.has(name);
  }
  return missing && { message: `Espruino has no \`${name}\` on \`${node.expression.getText()}\`.` };
};

const builtInBase: Rule = (node, context) =>
  ts.isExpressionWithTypeArguments(node) &&
  ts.isHeritageClause(node.parent) &&
  node.parent.token === ts.SyntaxKind.ExtendsKeyword &&
  isBuiltIn(context.checker.getSymbolAtLocation(node.expression), context) && {
    message: `On Espruino a class cannot extend \`${node.expression.getText()}\`.`,
  };

const arrayTraps: Rule = (node, context) => {
  const target = assignedBy(node);
  if (target && ts.isPropertyAccessExpression(target) && target.name.text === "length") {
    const message = "On Espruino an array's length cannot be set.";
    return isArray(target.expression, context) && { message, hint: "Use `splice`." };
  }
  const isNegative =
    ts.isElementAccessExpression(node) && /^-\d+$/.test(node.argumentExpression.getText());
  return isNegative && { message: "On Espruino a negative index can throw." };
};

const pattern: Rule = (node) => {
  let gap: string | undefined;
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf("/");
    gap = unsupportedInPattern(node.text.slice(1, end), node.text.slice(end + 1));
  } else if (
    (ts.isNewExpression(node) || ts.isCallExpression(node)) &&
    node.expression.getText() === "RegExp"
  ) {
    const [source, flags] = (node.arguments ?? []).map((each) =>
      ts.isStringLiteralLike(each) ? each.text : "",
    );
    gap = unsupportedInPattern(source ?? "", flags ?? "");
  }
  return gap !== undefined && { message: `Espruino's regular expressions do not have ${gap}.` };
};

/** Espruino makes a variable when it reaches the declaration, and never in a skipped branch. */
const unhoistedVar: Rule = (node, { checker }) => {
  if (!ts.isIdentifier(node)) return undefined;
  const declaration = checker.getSymbolAtLocation(node)?.valueDeclaration;
  if (!declaration || !ts.isVariableDeclaration(declaration) || declaration.name === node)
    return undefined;
  const list = declaration.parent;
  const isVar = ts.isVariableDeclarationList(list) && !(list.flags & ts.NodeFlags.BlockScoped);
  const isAmbient = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient;
  if (!isVar || isAmbient || declaration.getSourceFile() !== node.getSourceFile()) return undefined;
  const block = list.parent.parent;
  const outside = node.pos < block.pos || node.end > block.end;
  const early = node.pos < declaration.pos && functionAround(node) === functionAround(declaration);
  const hint = "Declare it with `let`, above every use.";
  return (outside || early) && { message: `Espruino does not hoist \`var ${node.text}\`.`, hint };
};

/** In `a += f()` Espruino reads `a` after the call, which matters if `f` can change it. */
const lateRead: Rule = (node, { checker, assignments }) => {
  if (!ts.isBinaryExpression(node) || !assignedBy(node)) return undefined;
  const isPlain = node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  const rereads =
    ts.isBinaryExpression(node.right) && node.right.left.getText() === node.left.getText();
  const target = checker.getSymbolAtLocation(node.left);
  if (!target || (isPlain && !rereads)) return undefined;

  const reached = new Set<ts.Node>([node.right]);
  for (const body of reached) {
    for (const call of valueNodes(body).filter(ts.isCallExpression)) {
      const callee = checker.getResolvedSignature(call)?.declaration;
      if (callee) reached.add(callee);
    }
  }
  const changes = assignments.some(
    (each) =>
      checker.getSymbolAtLocation(each) === target &&
      ts.findAncestor(each, (up) => reached.has(up)),
  );
  const message = `The right side changes \`${node.left.getText()}\`, which Espruino reads too late.`;
  return changes && { message, hint: "Put the right side in a variable first." };
};

function functionAround(node: ts.Node): ts.Node | undefined {
  return ts.findAncestor(node, ts.isFunctionLike);
}

const RULES = [
  syntax,
  packageImport,
  missingGlobal,
  missingMember,
  builtInBase,
  arrayTraps,
  pattern,
  unhoistedVar,
  lateRead,
];
