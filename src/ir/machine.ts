import { binary, run, toExpr, type Operand } from "./build.js";
import type { Block, Expr, MachineOperation } from "./types.js";

/** Makers of the IR that only a library may hold. */

function machine(operation: MachineOperation["operation"], ...operands: Operand[]): Expr {
  return { kind: "machine", operation, operands: operands.map(toExpr) };
}

export function addressOf(slot: number): Expr {
  return binary(machine("origin"), "+", 4 * slot);
}

export function peek(address: Operand): Expr {
  return machine("peek", address);
}

export function poke(address: Operand, word: Operand): Block {
  return run(machine("poke", word, address));
}

/** Writes 16 bits. */
export function pokeHalf(address: Operand, half: Operand): Block {
  return run(machine("pokeHalf", half, address));
}

/** Calls the C function at an address. */
export function invoke(address: Operand, first: Operand, ...rest: Operand[]): Expr {
  return machine("invoke", first, ...rest, address);
}
