import { styleText } from "node:util";

export type Style = Parameters<typeof styleText>[0];

/** False for a pipe, and under `NO_COLOR`. */
export function wantsColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && stream.hasColors();
}

export function paint(text: string, style: Style | undefined, colour: boolean): string {
  return colour && style ? styleText(style, text, { validateStream: false }) : text;
}

/** A user's text as one line that cannot steer a terminal, cut to `width` characters. */
export function oneLine(text: string, width = Infinity): string {
  const characters = [...text.replace(/[\t\r\n]+/g, " ").replace(/\p{Cc}/gu, "\uFFFD")];
  if (characters.length <= width) return characters.join("");
  return `${characters.slice(0, Math.max(0, width - 1)).join("")}…`;
}
