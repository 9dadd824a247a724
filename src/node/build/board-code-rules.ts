import ts from "typescript";
import {
  LATER_MEMBERS,
  MISSING_GLOBALS,
  MISSING_MEMBERS,
  unsupportedInPattern,
} from "./espruino-library.js";
import { assignedBy, isBuiltIn, isPackageName, valueNodes } from "./syntax.js";

export interface Problem {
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
  isBuiltIn(context.checker.getSymbolAtLocation(node), context.program) && {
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
    const isLibrary = isBuiltIn(member, context.program) && ts.isInterfaceDeclaration(owner);
    missing = isLibrary && MISSING_MEMBERS[listName(owner.name.text)]?.has(name) === true;
  } else {
    const { symbol } = checker.getApparentType(receiver);
    const owner = isArray(node.expression, context) ? "Array" : symbol?.name;
    const isLibrary =
      owner === "Array" || (isBuiltIn(symbol, context.program) && owner !== "__type");
    missing = !member && isLibrary && !LATER_MEMBERS[listName(owner)]?.has(name);
  }
  return missing && { message: `Espruino has no \`${name}\` on \`${node.expression.getText()}\`.` };
};

const builtInBase: Rule = (node, context) =>
  ts.isExpressionWithTypeArguments(node) &&
  ts.isHeritageClause(node.parent) &&
  node.parent.token === ts.SyntaxKind.ExtendsKeyword &&
  isBuiltIn(context.checker.getSymbolAtLocation(node.expression), context.program) && {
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

/** Each finds one kind of thing that Espruino would refuse or get wrong. */
export const RULES = [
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
