import styles, { type ForegroundColorName, type ModifierName } from "ansi-styles";

type StyleName = ForegroundColorName | ModifierName;
export type Style = StyleName | readonly StyleName[];

export function paint(text: string, style: Style | undefined, colour: boolean): string {
  const names = colour && style ? [style].flat() : [];
  return names.reduceRight((inner, name) => styles[name].open + inner + styles[name].close, text);
}

/** A user's text as one line that cannot steer a terminal, cut to `width` characters. */
export function oneLine(text: string, width = Infinity): string {
  const characters = [...text.replace(/[\t\r\n]+/g, " ").replace(/\p{Cc}/gu, "\uFFFD")];
  if (characters.length <= width) return characters.join("");
  return `${characters.slice(0, Math.max(0, width - 1)).join("")}…`;
}
