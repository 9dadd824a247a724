import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Unzip, UnzipInflate, unzipSync, zipSync } from "fflate";
import { basename } from "pathe";
import { byteString, utf8 } from "../../base/bytes.js";
import { checksum } from "../../base/checksum.js";
import { UserError } from "../../base/errors.js";
import { listOf } from "../../base/words.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { isDataFile, isPlainPath } from "../../views/studio-folder.js";
import type { Texts } from "../state/workspace.js";
import { MOST_BYTES, MOST_FILES, tooLarge, vetted, type Vetted } from "./bundle.js";

export const MOST_ZIP_BYTES = 10 * 1024 * 1024;
/** A zip is unpacked a little at a time, as its own account of its sizes may be false. */
const STEP_BYTES = 4096;
/** An entry of the directory at a zip's end. */
const ENTRY = { signature: 0x02014b50, checksumAt: 16, leastBytes: 46 };

/** A name that any system takes for a folder. */
export function folderName(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "robot"
  );
}

export function zipOf(name: string, texts: Texts): Uint8Array<ArrayBuffer> {
  const entries = [...texts].map(([path, text]) => [`${folderName(name)}/${path}`, utf8(text)]);
  return zipSync(Object.fromEntries(entries)) as Uint8Array<ArrayBuffer>;
}

export function textOf(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

/** The project in a zip, without its code. */
export function fromZip(name: string, zip: Uint8Array): Vetted {
  const sizes = orDamaged(() => sizesIn(zip));
  const pathOf = (entry: string): string => entry.replaceAll("\\", "/");
  const [config] = [...sizes.keys()]
    .map(pathOf)
    .filter((path) => basename(path) === CONFIG_FILE && isPlainPath(path))
    .sort((a, b) => a.length - b.length);
  if (!config) throw new UserError(`It has no ${CONFIG_FILE}.`);
  const root = config.slice(0, -CONFIG_FILE.length);
  const inProject = (entry: string): string =>
    pathOf(entry).startsWith(root) ? entry.slice(root.length).replaceAll("\\", "/") : "";

  const wanted = [...sizes].filter(
    ([entry]) => pathOf(entry) === config || isDataFile(inProject(entry)),
  );
  if (wanted.length > MOST_FILES || wanted.reduce((sum, [, size]) => sum + size, 0) > MOST_BYTES)
    throw tooLarge();
  const contents = orDamaged(() => extracted(zip, new Map(wanted)));
  const files = Object.fromEntries(
    [...contents].map(([entry, bytes]) => [inProject(entry), textOf(bytes)]),
  );
  const { bundle, caveats } = vetted({ version: 1, name, files, choices: {} });

  const code = [...sizes.keys()]
    .map(inProject)
    .filter((path) => isPlainPath(path) && /(?<!\.config|\.test|\.d)\.m?[jt]s$/.test(path));
  const leftOut = `Code from a file is never run here, so ${listOf(code.slice(0, 5), "and")} stayed out. To use it, run \`espalier studio\` in the project's folder.`;
  return { bundle, caveats: code.length > 0 ? [...caveats, leftOut] : caveats };
}

function orDamaged<Value>(read: () => Value): Value {
  try {
    return read();
  } catch {
    throw new UserError("It is damaged, or is not a zip file.");
  }
}

function sizesIn(zip: Uint8Array): Map<string, number> {
  const sizes = new Map<string, number>();
  let count = 0;
  unzipSync(zip, {
    filter({ name, originalSize }) {
      if (++count > zip.length / ENTRY.leastBytes)
        throw new RangeError("more entries than it has room for");
      sizes.set(name, originalSize);
      return false;
    },
  });
  return sizes;
}

/** fflate neither checks them nor gives them. */
function checksumsIn(zip: Uint8Array): Set<number> {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const found = new Set<number>();
  for (let at = 0; at + ENTRY.leastBytes <= zip.length; at++) {
    if (view.getUint32(at, true) === ENTRY.signature)
      found.add(view.getUint32(at + ENTRY.checksumAt, true));
  }
  return found;
}

function extracted(zip: Uint8Array, sizes: ReadonlyMap<string, number>): Map<string, Uint8Array> {
  const contents = new Map<string, Uint8Array>();
  const reader = new Unzip((file) => {
    if (!sizes.has(file.name) || contents.has(file.name)) return;
    const bytes = new Uint8Array(sizes.get(file.name)!);
    let filled = 0;
    file.ondata = (error, piece, isLast) => {
      if (error) throw error;
      bytes.set(piece, filled);
      filled += piece.length;
      if (isLast && filled === bytes.length) contents.set(file.name, bytes);
    };
    file.start();
  });
  reader.register(UnzipInflate);
  for (let at = 0; at < zip.length; at += STEP_BYTES) {
    reader.push(zip.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= zip.length);
  }
  if (contents.size < sizes.size) throw new RangeError("an entry is missing");
  const checksums = checksumsIn(zip);
  if (![...contents.values()].every((bytes) => checksums.has(checksum(byteString(bytes)))))
    throw new RangeError("an entry is not as it was packed");
  return contents;
}
