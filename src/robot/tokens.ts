/** Espruino's lexer takes one byte for each of these, counting up. No release has changed them. */
const FIRST_TOKEN = 138;
const TOKENS = `== === != !== <= << <<= >= >> >>> >>= >>>= += -= ++ -- *= /= %= &= && |= || ^= =>
  if else do while for break continue function return var let const this throw try catch finally
  true false null undefined new in instanceof switch case default delete typeof void debugger`.split(
  /\s+/,
);

/** Two bytes of length follow it, lowest first, and then the text as it is. */
export const RAW_STRING = 0xd2;

export function tokenFor(text: string): number | undefined {
  return TOKENS.includes(text) ? FIRST_TOKEN + TOKENS.indexOf(text) : undefined;
}
