import type { Span } from "../../base/span.js";

const FRAME = /^\s*at (?:.*? \()?(.+?):(\d+):(\d+)\)?$/;

/** The place in the user's code that called the builder, `depth` calls above this one's caller. */
export function callerSpan(depth = 1): Span {
  const frame = new Error().stack?.split("\n")[depth + 2] ?? "";
  const [, file = "(builder)", line = 1, column = 1] = FRAME.exec(frame) ?? [];
  const path = file.startsWith("file:") ? pathOf(new URL(file)) : file;
  return { file: path, line: Number(line), column: Number(column), length: 1 };
}

/** On Windows, a drive's letter has no slash before it. */
function pathOf({ host, pathname }: URL): string {
  return (host && `//${host}`) + decodeURIComponent(pathname).replace(/^\/(?=[a-z]:)/i, "");
}
