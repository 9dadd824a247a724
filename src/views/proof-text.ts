import { counted } from "../base/words.js";
import type { Proof } from "../desk/proof/prove.js";
import { formatSeconds } from "./marks.js";
import { oneLine, paint } from "./terminal.js";

const HEADINGS = {
  proved: ["✓ proved ", "green"],
  broken: ["✗ broken ", "red"],
  unknown: ["? unknown", "yellow"],
} as const;

export function proofLines(proof: Proof & { recording?: string }, colour: boolean): string[] {
  const { result, text, story = [], why, warnings, recording } = proof;
  const [heading, hue] = HEADINGS[result];
  const details = [
    ...story.map((moment) => `at ${formatSeconds(moment.ms)} ${moment.text}`),
    ...(why ? [why] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(recording ? [`The run is saved as ${recording}, for \`espalier replay\`.`] : []),
  ];
  return [
    `${paint(heading, hue, colour)}  ${oneLine(text)}`,
    ...details.map((line) => `    ${oneLine(line)}`),
  ];
}

/** What follows the last rule. */
export function summaryLines(proofs: readonly Proof[]): string[] {
  const proved = proofs.filter(({ result }) => result === "proved");
  const { assumed = [] } = proved[0] ?? {};
  const count = `Proved ${proved.length} of ${counted(proofs.length, "rule")}`;
  return [
    "",
    count + (assumed.length > 0 ? ", assuming that:" : "."),
    ...assumed.map((line) => `  ${oneLine(line)}`),
  ];
}
