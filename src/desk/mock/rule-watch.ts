import { shortPath } from "../../base/paths.js";
import { listOf } from "../../base/words.js";
import { Told } from "../../compiler/lower/rules.js";
import type { MappedNode, MappedRule, MappedVariable, TreeMap } from "../../compiler/tree-map.js";

export interface Breach {
  readonly rule: MappedRule;
  /** Such as "`front` is 87 while the `Drive` at main.btc:9 asks for 20, 20". */
  readonly why: string;
  /** For a `whenever`: how long ago its trigger held. */
  readonly waitedMs: number;
  /** The tick before did not break this rule. */
  readonly isNew: boolean;
}

export function describeBreach({ rule, why }: Breach): string {
  return `\`${rule.name}\` is broken${why && `: ${why}`}`;
}

export function nodeAt({ name, span }: MappedNode): string {
  return `the \`${name}\` at ${shortPath(span.file)}:${span.line}`;
}

/** A node's number or a rule's, and the words that followed it. */
type Report = [number: number, ...words: number[]];

/** Hears what traced code tells of its rules, and puts that into words. */
export class RuleWatch {
  /** Those of the last tick. */
  breaches: readonly Breach[] = [];
  /** The assumptions that have not held at some tick since the start. */
  readonly unmet = new Set<string>();
  private requests: Report[] = [];
  private broken: Report[] = [];

  constructor(
    private readonly map: TreeMap,
    private readonly valueOf: (type: MappedVariable["type"], word: number) => unknown,
  ) {}

  hear(tag: Told, word: number): void {
    if (tag === Told.Unmet) this.unmet.add(this.map.assumptions[word]);
    else if (tag === Told.Asker) this.requests.push([word]);
    else if (tag === Told.Broken) this.broken.push([word]);
    else (tag === Told.Speed ? this.requests : this.broken).at(-1)!.push(word);
  }

  endTick(): void {
    const before = this.breaches;
    this.breaches = this.broken.map(([index, ...words]) => {
      const rule = this.map.rules[index];
      return {
        rule,
        why: this.explain(rule, words),
        waitedMs: words.at(-1)!,
        isNew: !before.some((each) => each.rule === rule),
      };
    });
    this.requests = [];
    this.broken = [];
  }

  forget(): void {
    this.requests = [];
    this.breaches = [];
    this.unmet.clear();
  }

  private explain(
    { facts, readsMotors, trigger }: MappedRule,
    [left, right, ...words]: number[],
  ): string {
    const values = facts.map(
      ({ name, type }, place) =>
        `\`${name}\` is ${JSON.stringify(this.valueOf(type, words[place]))}`,
    );
    const state = [listOf(values, "and"), readsMotors && this.describeRequest(left, right)]
      .filter(Boolean)
      .join(" while ");
    const waited = words.at(-1)!;
    const cause = trigger && `\`${trigger}\` ${waited ? `held ${waited} ms ago` : "holds"}`;
    const unmet = listOf(
      [...this.unmet].map((text) => `\`assume ${text}\``),
      "and",
    );
    return [cause, state].filter(Boolean).join(", and ") + (unmet && ` (${unmet} did not hold)`);
  }

  private describeRequest(left: number, right: number): string {
    const [asker] =
      this.requests.findLast(([, ...speeds]) => speeds[0] === left && speeds[1] === right) ?? [];
    if (asker === undefined) return "nothing asks for the motors";
    return `${nodeAt(this.map.nodes[asker])} asks for ${left}, ${right}`;
  }
}
