import type { Manifest } from "./abi.js";
import type { EspruinoUtilities } from "./espruino.js";
import type { Machine, Step } from "./machine.js";

declare const E: EspruinoUtilities;

/** Holds the pool, and turns an image's code into functions. A firmware has one of the two. */
export interface Engine {
  pool: Int32Array;
  /** The machine must be stopped, since the old tree's code may be overwritten. */
  load(machine: Machine, manifest: Manifest, code: string): void;
}

/** Pool and code share one flat string, so Espruino may move them but never apart. */
export function thumbEngine(words: number, codeBytes: number): Engine {
  const memory = E.toFlatString({ data: 0, count: 4 * words + codeBytes });
  if (!memory) throw Error("no room for the pools");
  const pool = new Int32Array(E.toArrayBuffer(memory), 0, words);
  return {
    pool: pool,
    load: function (machine, manifest, code) {
      const start = 4 * manifest.words;
      // Espruino takes a string as its bytes.
      new Uint8Array(pool.buffer).set(code as unknown as number[], start);
      // An odd address means Thumb.
      machine.load(
        manifest,
        E.nativeCall(start + 1, "int(int)", memory),
        E.nativeCall(start + 3, "int(int)", memory),
      );
    },
  };
}

export function scriptEngine(words: number): Engine {
  const pool = new Int32Array(words);
  return {
    pool: pool,
    load: function (machine, manifest, code) {
      const build = new Function("m", "c", code) as (pool: Int32Array, calls: unknown) => Step;
      machine.load(manifest, build(pool, machine.calls));
    },
  };
}
