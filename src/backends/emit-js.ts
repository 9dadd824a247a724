import type { Block, Program, Routine } from "../ir/types.js";
import { HELPERS } from "./js/expressions.js";
import { depthOf, functionsOf, type Functions } from "./js/functions.js";
import { inline } from "./js/inline.js";
import { outline } from "./js/outline.js";
import { BodyWriter, SCRATCH_NAMES, tokenCounter, type Surroundings } from "./js/statements.js";

/*
 * Espruino scans every token that it runs or skips, so the output is as short as it can be.
 * Its names: `m` the pool, `c` the calls, `t` the tracer, `s` the value being matched, capitals
 * for routines, `u`... for scratch slots, and `v0`... for slots read once. A variable is much
 * quicker to reach than a word of the pool.
 */

/** Has Espruino keep a function as tokens, which it reads faster than text. */
export const TOKENISE = '"ram";';

/** What every step runs may be made quicker by making the source this many times as long. */
const GROWTH_FOR_SPEED = 1.125;
/** A source this short may be for a board with no room to spare, and does not grow at all. */
const SHORT_SOURCE = 1500;

export interface JavaScriptCode {
  /** The body of a function of `m` and `c` (and `t`, if traced) that returns the step. */
  readonly source: string;
  /** The most that its functions can nest when it runs. */
  readonly depth: number;
}

export function emitJavaScript(program: Program): JavaScriptCode {
  const { main } = program;
  const tokensIn = tokenCounter(program);
  const plain = functionsOf(main);
  // Inlined code nests in blocks, which take stack too, so it counts as the calls that it was.
  const depth = depthOf(plain, main);
  const inlined = inline(plain, tokensIn);
  const shortest = sourceOf(program, inlined, new Set());
  if (shortest.length <= SHORT_SOURCE) return { source: shortest, depth };

  const busy = calledOutright(inlined.get(main)!);
  const outlined = outline(inlined, busy, tokensIn);
  const quickestFirst = [
    [depthOf(outlined, main) <= depth ? outlined : inlined, [main, ...busy]],
    [inlined, [main]],
  ] as const;
  for (const [functions, bound] of quickestFirst) {
    const source = sourceOf(program, functions, new Set(bound));
    if (source.length <= GROWTH_FOR_SPEED * shortest.length) return { source, depth };
  }
  return { source: shortest, depth };
}

/** Functions that are `bound` reach the pool as `this`, which is longer but needs no looking up. */
function sourceOf(program: Program, functions: Functions, bound: ReadonlySet<Routine>): string {
  const names = new Map([...functions.keys()].map((routine, index) => [routine, nameFor(index)]));
  const surroundings: Surroundings = {
    program,
    nameOf: (routine) => names.get(routine)!,
    helpers: new Set(),
  };
  const definitions = [...functions].map(([routine, body]) => {
    const [isStep, isBound] = [routine === program.main, bound.has(routine)];
    const writer = new BodyWriter(surroundings, isBound ? "this" : "m", isStep);
    const entry = isStep ? `${writer.place(program.argumentSlot)}=a|0;` : "";
    const rest = `{${TOKENISE}${entry}${writer.write(body)}}${isBound ? ".bind(m)" : ""}`;
    if (isStep) return `return function(a)${rest}`;
    const name = names.get(routine)!;
    return isBound ? `var ${name}=function()${rest};` : `function ${name}()${rest}`;
  });
  const variables = [...SCRATCH_NAMES.slice(0, program.scratchSlots.length), "s"];
  const helpers = [...surroundings.helpers].map((key) => `function ${HELPERS[key].join("")}`);
  return `var ${variables.join()};${helpers.join("")}${definitions.join("")}`;
}

/** The routines that a block calls outside any branch. */
function calledOutright(body: Block): Set<Routine> {
  return new Set(
    body.flatMap((statement) =>
      statement.kind !== "loop" && statement.value.kind === "call" ? statement.value.routine : [],
    ),
  );
}

function nameFor(index: number): string {
  const letter = String.fromCharCode("A".charCodeAt(0) + (index % 26));
  return index < 26 ? letter : letter + Math.floor(index / 26).toString(36);
}
