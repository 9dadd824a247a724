import { format } from "node:util";
import { printable } from "../base/words.js";

export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/**
 * What commands print through, so that no file's name or text can steer the terminal. Output with
 * colours of its own is written straight to the stream, and makes each of its parts printable.
 */
export const console = {
  log: (text = ""): void => globalThis.console.log(printableLines(text)),
  error: (...parts: unknown[]): void => globalThis.console.error(printableLines(format(...parts))),
};

/** For a command whose output is a document: what a project's code prints goes to standard error. */
export function keepOutputClear(): void {
  globalThis.console = new globalThis.console.Console(process.stderr);
}

/** JSON loses nothing, as it can spell out the control characters that `stringify` leaves. */
export function printJson(value: unknown): void {
  const escape = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
  process.stdout.write(`${JSON.stringify(value, undefined, 2).replace(/[\x7f-\x9f]/g, escape)}\n`);
}
