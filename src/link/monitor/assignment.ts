import { didYouMean, listOf } from "../../base/words.js";
import { DECIMAL_RANGE, parseDecimal } from "../../compiler/decimal.js";
import { rangeProblem, type MappedVariable, type TreeMap } from "../../compiler/tree-map.js";

export interface Assignment {
  readonly variable: MappedVariable;
  readonly word: number;
  readonly written: string;
}

/** Reads `name = value` as a user types it, or says what is wrong with it. */
export function parseAssignment(line: string, { variables, texts }: TreeMap): Assignment | string {
  const [, name, written] = /^\s*([^=\s]+)\s*=\s*(\S.*?)\s*$/.exec(line) ?? [];
  if (!name) return "Type `stop`, `start`, `store`, or a name and a value, such as `near=300`.";
  const variable = variables.find((each) => each.name === name);
  if (!variable) {
    const names = variables.map((each) => each.name);
    return `The tree has no variable \`${name}\`. ${didYouMean(name, names) ?? ""}`.trim();
  }
  if (variable.role === "sensor") return `\`${name}\` is read from the robot, and cannot be set.`;
  if (variable.role === "output") return `\`${name}\` is an output, which only the tree sets.`;
  if (variable.type === "ref") return `\`${name}\` is a ref, which only a leaf can set.`;

  const ifInRange = (word: number) => rangeProblem(variable, word) ?? { variable, word, written };
  if (variable.type === "decimal") {
    const word = parseDecimal(written);
    return word === undefined ? `\`${name}\` takes ${DECIMAL_RANGE}.` : ifInRange(word);
  }
  if (variable.type === "int") {
    const word = Number(written);
    const isWhole = /^[-+]?\d+$/.test(written) && word === (word | 0);
    return isWhole ? ifInRange(word) : `\`${name}\` takes a whole number of 32 bits.`;
  }
  const choices = variable.type === "bool" ? ["false", "true"] : texts;
  const word = choices.indexOf(written.replace(/^"(.*)"$/, "$1"));
  if (word >= 0) return { variable, word, written };
  return `\`${name}\` takes ${listOf(choices.map((choice) => choice || '""'))}.`;
}
