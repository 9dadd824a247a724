import { parse, type AnyNode } from "acorn";
import { HANG_MS } from "../../desk/simulation/hang.js";

/** A page cannot interrupt its own code, and a loop without end would take Stop away. So loops look at the clock. */

/** The name by which guarded code calls `checkLoop`. */
export const LOOP_CHECK = "$checkLoop";

const LOOPS = ["WhileStatement", "DoWhileStatement", "ForStatement", "ForOfStatement"];
const TURNS_BETWEEN_LOOKS = 1000;

let turns = 0;
let busySince: number | undefined;

export function checkLoop(): void {
  if (++turns < TURNS_BETWEEN_LOOKS) return;
  if (busySince === undefined) queueMicrotask(restartLoopClock);
  busySince ??= performance.now();
  if (performance.now() - busySince > HANG_MS)
    throw new Error(`a loop did not end within ${HANG_MS / 1000} s`);
  turns = 0;
}

export function restartLoopClock(): void {
  busySince = undefined;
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
