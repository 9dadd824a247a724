import { afterAll } from "vitest";
import { init, killThreads } from "z3-solver";
import { compileFile } from "../../src/compiler/compile.js";
import { proveRules } from "../../src/desk/proof/prove.js";
import { disk } from "../../src/node/disk.js";

const { Z3, em } = await init();
afterAll(() => killThreads(em));

export const z3 = Z3;

export function compile(text, shape) {
  return compileFile(disk, "main.btc", shape, { text });
}

export async function proofsOf(compiled, seconds = 60) {
  const proofs = [];
  for await (const proof of proveRules(compiled, "main.btc", z3, { seconds })) proofs.push(proof);
  return proofs;
}
