import { computed } from "@preact/signals";
import { Mistakes } from "../../base/schema.js";
import type { Path } from "../state/config-text.js";
import { configError, wiring } from "../state/robot.js";

export interface Finding {
  readonly tone: "bad" | "caveat";
  readonly text: string;
  /** The config's key that it names first, such as `sonars.front.echo`. */
  readonly key: string;
}

function finding(tone: Finding["tone"], text: string): Finding {
  return { tone, text, key: /^`([^`]+)`/.exec(text)?.[1].replace(/\[(\d+)\]/g, ".$1") ?? "" };
}

/** What is wrong with the config or the wiring, and what to beware of. */
export const findings = computed(() => {
  const error = configError.value ?? wiring.value.error;
  const mistakes = error instanceof Mistakes ? error.problems : error ? [error.message] : [];
  return [
    ...mistakes.map((text) => finding("bad", text)),
    ...(wiring.value.value ?? []).map((text) => finding("caveat", text)),
  ];
});

/** Those about this key, and about all within it but these keys, which show their own. */
export function findingsAt(path: Path, apartFrom: readonly string[] = []): Finding[] {
  return findings.value.filter(({ key }) => {
    const steps = key.split(".");
    return (
      path.every((step, place) => steps[place] === step) && !apartFrom.includes(steps[path.length])
    );
  });
}
