import type { BoardConsole } from "../console.js";
import { checksum } from "../../base/checksum.js";
import { UserError } from "../../base/errors.js";
import { sendInParts, type Progress } from "../parts.js";

export const STORAGE = 'require("Storage")';

/**
 * Writes a file on a board that need have nothing but Espruino. Each part is checked before it is
 * written, and the next waits for the reply, as a UART drops what comes during a write to flash.
 */
export async function writeBoardFile(
  console: BoardConsole,
  name: string,
  content: string,
  onProgress?: Progress,
): Promise<void> {
  // `$N` is how much is written. A part whose reply was lost comes again, perhaps smaller.
  const write = `${STORAGE}.write(${JSON.stringify(name)},d,$N,${content.length})`;
  const take = `d=atob(d).substr($N-o);if(d)${write};$N+=d.length`;
  await console.evaluate(`global.$N=0,global.$W=function(o,d){${take}},0`);
  await sendInParts(content, 0, {
    send: (offset, part, attempts) => console.ask(`$W(${offset},'${btoa(part)}')`, attempts),
    confirm: async (reply) => console.valueOf(reply),
    onProgress,
  });
  if ((await console.evaluate(`delete global.$W,E.CRC32(${read(name)})`)) !== checksum(content)) {
    await eraseBoardFiles(console, [name]);
    throw new UserError(
      `The board's flash did not keep ${name} as it was sent, so it will not run.\n` +
        "Check the board's power, then run `espalier flash` again.",
    );
  }
}

export async function eraseBoardFiles(console: BoardConsole, names: string[]): Promise<void> {
  await console.evaluate(`${JSON.stringify(names)}.forEach(function(f){${STORAGE}.erase(f)})`);
}

/** Whether the board has no such file, or one with just this content. */
export function isFreeFor(console: BoardConsole, name: string, content: string): Promise<boolean> {
  return console.evaluate(`["",${JSON.stringify(content)}].indexOf(${read(name)})>=0`);
}

const read = (name: string): string => `${STORAGE}.read(${JSON.stringify(name)})||""`;
