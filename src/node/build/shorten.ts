import ts from "typescript";
import { shortName } from "../../firmware/shrink.js";
import { isPropertyName } from "./syntax.js";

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
