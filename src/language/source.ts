import { extname } from "pathe";
import { utf8 } from "../base/bytes.js";
import { readText, refuseIfTooLarge, type Files } from "../base/files.js";

export type Dialect = "btc" | "yaml" | "xml";

const DIALECTS: Readonly<Record<string, Dialect>> = {
  ".yaml": "yaml",
  ".yml": "yaml",
  ".xml": "xml",
  ".btproj": "xml",
};

export function dialectOf(file: string): Dialect {
  return DIALECTS[extname(file).toLowerCase()] ?? "btc";
}

/** The text that readers work on and that spans point into. */
export function loadSource(files: Files, file: string): string {
  return normalised(readText(files, file));
}

/** The same for text that stands in for a file. */
export function asSource(file: string, text: string): string {
  refuseIfTooLarge(file, utf8(text).length);
  return normalised(text);
}

/** A source with the line ends of the text that it is to replace. */
export function withLineEndsOf(saved: string, source: string): string {
  return saved.includes("\r\n") ? source.replaceAll("\n", "\r\n") : source;
}

function normalised(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}
