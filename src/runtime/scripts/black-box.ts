import { Box, Cause, type Door, type RunFacts } from "../black-box/layout.js";
import type { Storage } from "../espruino.js";

declare const global: { $B?: Door };
declare function require(module: "Storage"): Storage;

/** Nothing, on a firmware with no black box. */
export function runFacts(): RunFacts | undefined {
  return global.$B && global.$B.facts!();
}

/** The length of a file, and a part of it. One that is not there is empty. */
export function readPart(name: string, at: number, count: number): [number, string] {
  const file = require("Storage").read(name) || "";
  return [file.length, btoa(file.substr(at, count))];
}

/** Sets a variable, whose count of writes is in the slot `writes` if that is not 0. */
export function setLogged(
  door: Door | undefined,
  pool: Int32Array,
  slot: number,
  word: number,
  writes: number,
): void {
  pool[slot] = word;
  if (writes) pool[writes]++;
  // A loan has ended, and the next will begin with a checkpoint.
  if (!door) return;
  const controls = door.controls;
  controls[Box.Due] = 0;
  controls[Box.Cause] = controls[Box.Cause] ? Cause.Break : slot;
}
