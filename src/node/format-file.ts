import { statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { formatBtc } from "../language/btc/format.js";
import { dialectOf } from "../language/source.js";
import { disk, entriesOf, replaceFile } from "./disk.js";

/** The file itself, or the `.btc` files under a folder, apart from hidden and installed ones. */
export function btcFilesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return entriesOf(path)
    .filter((entry) => entry.isDirectory() || (entry.isFile() && entry.name.endsWith(".btc")))
    .flatMap(({ name }) => btcFilesIn(join(path, name)));
}

/** Formats a `.btc` file in place, or only looks. Returns whether its layout was out of order. */
export function formatFile(file: string, { write }: { readonly write: boolean }): boolean {
  if (dialectOf(file) !== "btc") {
    throw new UserError(`${file} is not a .btc file. \`espalier convert\` makes one from it.`);
  }
  const text = readText(disk, file);
  const formatted = formatBtc(file, text);
  if (formatted === text) return false;
  if (!write) return true;
  if (text.includes("\uFFFD")) {
    throw new UserError(
      `${file} is left as it is: some of its characters could not be read. Save it as UTF-8.`,
    );
  }
  replaceFile(file, formatted);
  return true;
}
