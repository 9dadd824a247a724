import type { Program } from "../ir/types.js";
import { callDepths } from "../ir/walk.js";
import { longestPath } from "./thumb/longest-path.js";
import { wordsBeforeCode, writeEntries } from "./thumb/support.js";
import { ThumbWriter } from "./thumb/writer.js";

export interface ThumbCode {
  /** ARMv6-M code that must lie straight after `words` words of pool. */
  readonly code: Uint8Array;
  readonly words: number;
  readonly depth: number;
  /** The most instructions that one step can take, with all its resumptions. */
  readonly worstInstructions: number;
}

export function emitThumb({ main, argumentSlot, words }: Program): ThumbCode {
  const depths = callDepths(main);
  const memory = { slots: words, depth: depths.get(main)! };
  // Callers come first, so that every call leads forwards.
  const routines = [...depths.keys()].reverse();
  const writer = new ThumbWriter();
  const { asm } = writer;

  const writeRequest = writeEntries(asm, memory, () => {
    writer.store(argumentSlot);
    asm.call(writer.labelOf(main));
  });
  for (const routine of routines) writer.routine(routine, []);
  writeRequest(writer.request);
  writer.finish();

  return {
    code: asm.assemble(),
    words: wordsBeforeCode(memory),
    depth: memory.depth,
    worstInstructions: longestPath(asm.items),
  };
}
