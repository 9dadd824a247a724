import { parse, type AnyNode } from "acorn";
import { HANG_MS } from "../../desk/simulation/hang.js";

/** A page cannot interrupt its own code, and a loop without end would take Stop away. So loops look at the clock. */

/** The name by which guarded code calls `checkLoop`. */
export const LOOP_CHECK = "$checkLoop";

const LOOPS = ["WhileStatement", "DoWhileStatement", "ForStatement", "ForOfStatement"];
const TURNS_BETWEEN_LOOKS = 1000;
/** No board could make so many turns before its watchdog bit, so such a loop gets little time. */
const HOPELESS = { turns: 1_000_000, ms: 200 };

let turns = 0;
let busy: { readonly since: number; turns: number } | undefined;

export function checkLoop(): void {
  if (++turns < TURNS_BETWEEN_LOOKS) return;
  if (!busy) queueMicrotask(restartLoopClock);
  busy ??= { since: performance.now(), turns: 0 };
  busy.turns += turns;
  const mostMs = busy.turns > HOPELESS.turns ? HOPELESS.ms : HANG_MS;
  if (performance.now() - busy.since > mostMs)
    throw new Error(`a loop did not end within ${mostMs / 1000} s`);
  turns = 0;
}

export function restartLoopClock(): void {
  busy = undefined;
}

/** The same script, line for line, with a check at the top of each loop's body. */
export function withLoopChecks(script: string): string {
  const insertions: [at: number, text: string][] = [];
  function visit(node: AnyNode): void {
    if (LOOPS.includes(node.type)) {
      const { start, end } = (node as { body: AnyNode }).body;
      insertions.push([start, `{${LOOP_CHECK}();`], [end, "}"]);
    }
    for (const child of Object.values(node).flat()) if (child?.type) visit(child);
  }
  visit(parse(script, { ecmaVersion: "latest" }));
  return insertions
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), script);
}
