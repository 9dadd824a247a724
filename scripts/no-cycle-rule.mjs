import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

const known = new Map();

function fileOf(importer, name) {
  const file = resolve(dirname(importer), name.replace(/\.js$/, ".ts"));
  return existsSync(`${file}x`) ? `${file}x` : file;
}

function importsOf(file) {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  if (known.get(file)?.changed !== stats.mtimeMs) {
    const imports = ts
      .preProcessFile(readFileSync(file, "utf8"))
      .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
      .map(({ fileName }) => fileOf(file, fileName));
    known.set(file, { changed: stats.mtimeMs, imports });
  }
  return known.get(file).imports;
}

/** The shortest chain of imports from one file to another, if there is one. */
function chain(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, files] of chains) {
    if (file === to) return files;
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...files, next]);
  }
}

/** An ESLint rule that refuses import cycles. Unlike `import/no-cycle`, it follows types too. */
export const noCycle = {
  create(context) {
    const { filename } = context;

    function check({ source }) {
      if (typeof source?.value !== "string" || !source.value.startsWith(".")) return;
      const back = chain(fileOf(filename, source.value), filename);
      if (!back) return;
      const names = [filename, ...back].map((file) => relative(dirname(filename), file));
      context.report({
        node: source,
        message: `This import closes a cycle: ${names.join(" > ")}.`,
      });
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
