import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createJiti } from "jiti";
import { textChecksum } from "../base/checksum.js";

const VERSION = 1;

function readCached(cache: string, source: string): string | undefined {
  try {
    const [version, from, code] = JSON.parse(readFileSync(cache, "utf8")) as unknown[];
    return version === VERSION && from === source ? String(code) : undefined;
  } catch {
    return undefined;
  }
}

function runJiti(filename: string, source: string): string {
  const jiti = createJiti(filename, { fsCache: false });
  let isSound = false;
  const babel = { plugins: [{ post: () => void (isSound = true) }] };
  const code = jiti.transform({ filename, source, ts: true, retainLines: true, babel });
  // jiti keeps a syntax error to itself until it is asked to run the file.
  if (!isSound) jiti.evalModule(source, { filename, forceTranspile: true });
  return code;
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
