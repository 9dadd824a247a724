import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join, relative } from "node:path";
import type { Jiti } from "jiti";
import * as espalier from "../index.js";
import { printable, UserError } from "../language/diagnostics.js";

export type Exports = Record<string, unknown>;

/** A path as the user would write it from the working directory. */
export function shortPath(file: string): string {
  const path = relative(process.cwd(), file);
  return path.startsWith("..") || isAbsolute(path) ? file : path || ".";
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Makes a function that runs a project's TypeScript modules. Modules that it loads share their
 * imports, as they do on the board; another loader starts afresh, and so sees edits.
 */
export function moduleLoader(root: string): (file: string) => Exports {
  // Required here, as a project with no config should not pay for loading it.
  const { createJiti } = createRequire(import.meta.url)("jiti") as typeof import("jiti");
  const entry = join(root, "espalier-loader.cjs");
  const jiti = createJiti(entry, {
    fsCache: join(root, ".espalier", "cache"),
    moduleCache: false,
    interopDefault: false,
    virtualModules: { espalier },
  });
  const load = jiti.evalModule("module.exports = require", {
    filename: entry,
    forceTranspile: true,
    cache: {},
  }) as Jiti;
  return (file) => {
    if (!isFile(file))
      throw new UserError(`Cannot load ${shortPath(file)}: there is no such file.`);
    try {
      return load(file) as Exports;
    } catch (error) {
      throw new UserError(explain(error, file), { cause: error });
    }
  };
}

/** What went wrong in a user's module and where, without the stack. */
function explain(error: unknown, file: string): string {
  const { message = String(error), stack = "" } = (error ?? {}) as Partial<Error>;
  const place = [...stack.matchAll(/(?:^ +|\()(?:at )?((?:\/|[A-Z]:)[^\n]+?):(\d+):\d+/gm)].find(
    ([, path]) => !/node_modules|espalier-loader/.test(path),
  );
  const where = place ? `${shortPath(place[1])}:${place[2]}` : shortPath(file);
  const what = message.split("\n")[0].replace(/^ParseError: (.*?: )?(?=[A-Z])/, "");
  return printable(`${where}: ${what.trim()}`);
}
