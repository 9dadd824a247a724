import type { TreeRun } from "./mock/tree-run.js";

export interface BrokenRule {
  readonly rule: string;
  /** When it first broke. */
  readonly ms: number;
  /** The readings and the request that broke it then, in words. */
  readonly why: string;
  /** The labels, or else the names, of the nodes that were running then, from the root down. */
  readonly running: readonly string[];
  /** How many ticks broke it in all. */
  readonly times: number;
}

/** Sums up the rules that a run breaks. */
export class BrokenRules {
  private readonly byName = new Map<string, BrokenRule>();

  /** To be called after each tick. */
  see({ rules, statuses, compiled }: TreeRun, ms: number): void {
    for (const { rule, why } of rules.breaches) {
      const { name } = rule;
      const first = this.byName.get(name) ?? {
        rule: name,
        ms,
        why,
        running: compiled.map.nodes.flatMap((node, number) =>
          statuses[number] === "running" ? (node.label ?? node.name) : [],
        ),
        times: 0,
      };
      this.byName.set(name, { ...first, times: first.times + 1 });
    }
  }

  /** The earliest comes first. */
  get all(): BrokenRule[] {
    return [...this.byName.values()];
  }
}

export function describeBroken({ rule, why, times }: BrokenRule): string {
  const again = times > 1 ? ` (${times} ticks broke it in all)` : "";
  return `the rule \`${rule}\` is broken${why && `: ${why}`}${again}`;
}
