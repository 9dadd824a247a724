import objectInspect from "object-inspect";

/** Any value as one line of text, down to so many levels. */
export function inspect(value: unknown, depth = 3): string {
  return objectInspect(value, { depth, maxStringLength: 200 });
}
