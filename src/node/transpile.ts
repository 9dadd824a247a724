import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { textChecksum } from "../base/checksum.js";

const VERSION = 1;
/** What jiti gives in place of code that it cannot parse. */
const FAILURE = "exports.__JITI_ERROR__ = ";

function readCached(cache: string, source: string): string | undefined {
  try {
    const [version, from, code] = JSON.parse(readFileSync(cache, "utf8")) as unknown[];
    return version === VERSION && from === source ? String(code) : undefined;
  } catch {
    return undefined;
  }
}

function runJiti(filename: string, source: string): string {
  const { createJiti } = createRequire(import.meta.url)("jiti") as typeof import("jiti");
  const jiti = createJiti(filename, { fsCache: false });
  const code = jiti.transform({ filename, source, ts: true, retainLines: true });
  if (!code.startsWith(FAILURE)) return code;
  const { message, line } = JSON.parse(code.slice(FAILURE.length)) as Record<string, string>;
  throw Object.assign(new SyntaxError(message), { stack: `${filename}:${line}` });
}

/**
 * Turns TypeScript into CommonJS, line for line. The cache is ours and not jiti's, since merely
 * loading jiti takes a fifth of the time that `espalier check` does.
 */
export function transpile(file: string, source: string, root: string): string {
  const cache = join(root, ".espalier", "cache", `${basename(file)}.${textChecksum(file)}.json`);
  const cached = readCached(cache, source);
  if (cached !== undefined) return cached;
  const code = runJiti(file, source);
  try {
    mkdirSync(dirname(cache), { recursive: true });
    writeFileSync(cache, JSON.stringify([VERSION, source, code]));
  } catch {
    // A folder that cannot be written to is only slower.
  }
  return code;
}
