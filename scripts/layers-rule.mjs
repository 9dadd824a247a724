import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const fromRoot = (path) => relative(root, path).replaceAll(sep, "/");

/** An ESLint rule that holds the import directions. The first folder that matches a file applies. */
export const layers = {
  meta: { schema: [{ type: "object" }] },
  create(context) {
    const [folder, { from, onBoard } = {}] =
      Object.entries(context.options[0]).find(([name]) =>
        fromRoot(context.filename).startsWith(name),
      ) ?? [];
    if (!folder) return {};

    function check({ source }) {
      if (typeof source?.value !== "string") return;
      const isOurs = source.value.startsWith(".");
      if (!onBoard && !isOurs) return;
      const target = isOurs ? fromRoot(resolve(dirname(context.filename), source.value)) : "";
      if ([folder, ...from].some((allowed) => target.startsWith(allowed))) return;
      context.report({ node: source, message: `${folder} may not import ${source.value}.` });
    }

    return {
      ImportDeclaration: check,
      ImportExpression: check,
      TSImportType: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
