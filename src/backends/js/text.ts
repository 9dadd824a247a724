export const enum Precedence {
  Select,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Order,
  Shift,
  Sum,
  Product,
  Unary,
}

/** How near a piece of JavaScript is to giving a word. A store into the pool cuts any to one. */
export const enum Fit {
  Word,
  /** A whole number, small enough to stay exact in a sum. */
  Whole,
  /** It may be huge, a fraction or `NaN`. */
  Number,
}

/** An expression in JavaScript. */
export interface Text {
  readonly text: string;
  readonly precedence: Precedence;
  readonly fit: Fit;
}

export function atom(text: string, fit = Fit.Word): Text {
  return { text, precedence: Precedence.Unary, fit };
}

export function bracket({ text, precedence }: Text, least: Precedence): string {
  return precedence < least ? `(${text})` : text;
}

/** Cuts it to a word, unless it fits well enough already. */
export function cut(given: Text, enough = Fit.Word): Text {
  if (given.fit <= enough) return given;
  return { text: `${given.text}|0`, precedence: Precedence.BitOr, fit: Fit.Word };
}

export function keyword(word: string, rest: string): string {
  return /^\w/.test(rest) ? `${word} ${rest}` : word + rest;
}
