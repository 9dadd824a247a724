/** What the build puts in place of methods in a project's code, with the receiver as first argument. */

/** Espruino 2v29 finds a text of which only the beginning ends the string. */
export function indexOf(text: string, sought: string, from?: number): number {
  const at = text.indexOf(sought, from);
  return at + sought.length > text.length ? -1 : at;
}

export function includes(text: string, sought: string, from?: number): boolean {
  return indexOf(text, sought, from) >= 0;
}

/** Espruino never carries from the last digit, so that 1.99 comes out as 1.9. */
export function toFixed(x: number, digits?: number): string {
  const scale = Math.pow(10, digits || 0);
  const size = Math.abs(x);
  const rounded = size * scale < 1e15 ? Math.round(size * scale) / scale : size;
  return (x < 0 ? "-" : "") + rounded.toFixed(digits);
}

/** For the arguments of `concat`, which leaves out `undefined`. A template is lowered to `concat`. */
export const asText = String;
