import type { Expression } from "./model.js";

type Plain = number | boolean | string;

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/**
 * What the text of an XML attribute means in a place of the given type, or else by its looks.
 * Text that does not fit the type is returned as it is, for the checker to refuse.
 */
export function meaningOf(text: string, type?: string): Plain {
  if (type === "symbol") return text;
  if (type === "bool") {
    if (/^(?:1|true|True|TRUE)$/.test(text)) return true;
    return /^(?:0|false|False|FALSE)$/.test(text) ? false : text;
  }
  if (DECIMAL.test(text.trim()) && Number.isFinite(Number(text))) return Number(text) + 0;
  return type !== "int" && (text === "true" || text === "false") ? text === "true" : text;
}

/** Groot2 writes `ms=""` for a port that was left alone. */
export function isBlank(value: Expression): boolean {
  return value.kind === "text" && value.loose === true && value.value === "";
}

/** As enums are written: `FAST` or `Fast`. */
export function looksLikeEnum(name: string): boolean {
  return /^[A-Z]\w+$/.test(name) && !/^(?:true|false)$/i.test(name);
}
