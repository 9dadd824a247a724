import { Call, type Manifest } from "../runtime/abi.js";
import type { CompiledTree } from "./compile.js";
import { emitJavaScript } from "../backends/emit-js.js";
import { emitThumb } from "../backends/emit-thumb.js";
import { worstCase } from "../ir/worst-case.js";

export type Emitter = "js" | "thumb";

export interface Emitted {
  /** The one to load with this code: Thumb adds words of its own to the pool. */
  readonly manifest: Manifest;
  /** Machine code, or JavaScript source in ASCII. */
  readonly code: Uint8Array;
  /** How deeply its calls nest. */
  readonly depth: number;
  /** The most instructions that one step of Thumb code can take, apart from what it calls. */
  readonly worstInstructions?: number;
  /** The most calls of leaf functions that one step can make. */
  readonly worstCalls: number;
}

export function emit({ program, manifest }: CompiledTree, emitter: Emitter): Emitted {
  const worstCalls = worstCase(program.main, (expr) =>
    Number(expr.kind === "request" && expr.call >= Call.FirstLeaf),
  );
  if (emitter === "js") {
    const { source, depth } = emitJavaScript(program);
    return { manifest, code: new TextEncoder().encode(source), depth, worstCalls };
  }
  const { words, ...thumb } = emitThumb(program);
  return { ...thumb, manifest: { ...manifest, words }, worstCalls };
}
