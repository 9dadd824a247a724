import { closest, distance } from "fastest-levenshtein";

export function counted(count: number, noun: string): string {
  return `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;
}

export function listOf(words: readonly string[], conjunction = "or"): string {
  if (words.length < 2) return words.join("");
  return `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

/** Text from a user's file, with the characters that would steer a terminal made harmless. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, "\uFFFD");
}

const LONGEST_SUGGESTED_NAME = 64;

/** The candidate for which the name is a near miss, if any. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const byLowerCase = new Map([...candidates].map((each) => [each.toLowerCase(), each]));
  if (byLowerCase.size === 0 || name.length > LONGEST_SUGGESTED_NAME) return undefined;
  const wanted = name.toLowerCase();
  const best = closest(wanted, [...byLowerCase.keys()]);
  const nearEnough = distance(wanted, best) <= Math.min(name.length - 1, 2 + name.length / 8);
  return nearEnough ? byLowerCase.get(best) : undefined;
}

export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const meant = nearest(name, candidates);
  return meant === undefined ? undefined : `Did you mean \`${meant}\`?`;
}
