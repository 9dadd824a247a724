import type { Loader } from "./board.js";
import type { EspruinoUtilities } from "./espruino.js";
import type { Step } from "./machine.js";

declare const E: EspruinoUtilities;
declare const process: { env: { EXPTR: number } };
declare function peek32(address: number): number;

/** The pool, and the way to run code on it. A firmware has one of the two engines. */
export type Engine = [pool: Int32Array, load: Loader];

/** Espruino moves what is not locked, and 2v29 may move code to an odd address. */
export function lockInPlace(memory: string): void {
  // This is the interpreter's first export.
  E.nativeCall(peek32(process.env.EXPTR), "void(JsVar)")(memory);
}

/** Pool and code share one flat string. */
export function thumbEngine(words: number, bytes: number): Engine {
  const memory = E.toFlatString({ data: 0, count: bytes });
  if (!memory) throw Error("no room for the pools");
  lockInPlace(memory);
  return [
    new Int32Array(E.toArrayBuffer(memory), 0, words),
    function (machine, manifest, code) {
      const start = 4 * manifest.words;
      // Espruino takes a string as its bytes.
      new Uint8Array(E.toArrayBuffer(memory)).set(code as unknown as number[], start);
      // An odd address means Thumb.
      machine.load(
        manifest,
        E.nativeCall(start + 1, "int(int)", memory),
        E.nativeCall(start + 3, "int(int)", memory),
      );
    },
  ];
}

export function scriptEngine(words: number): Engine {
  const pool = new Int32Array(words);
  return [
    pool,
    function (machine, manifest, code) {
      const build = new Function("m", "c", code) as (pool: Int32Array, calls: unknown) => Step;
      machine.load(manifest, build(pool, machine.calls));
    },
  ];
}
