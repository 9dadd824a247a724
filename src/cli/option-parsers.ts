import { InvalidArgumentError } from "commander";

type OptionParser = (text: string) => number;

export function wholeNumber(min: number, max: number): OptionParser {
  return (text) => {
    if (/^[+-]?\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It takes a whole number from ${min} to ${max}.`);
  };
}

export function numberUpTo(max: number): OptionParser {
  return (text) => {
    if (Number(text) > 0 && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It takes a number above 0 and up to ${max}, with no unit.`);
  };
}

/** In `sim --html main.btc` the tree would otherwise be taken for the page, and overwritten. */
export function htmlFile(text: string): string {
  if (/\.html?$/i.test(text)) return text;
  throw new InvalidArgumentError("It takes the name of the page to write, ending in .html.");
}
