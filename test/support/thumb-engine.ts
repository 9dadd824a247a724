import { RP2040 } from "rp2040js";
import { emit } from "../../src/compiler/emit.js";
import { javaScriptEngine } from "../../src/desk/mock/engine.js";
import { interpret } from "../../src/ir/interpret.js";

const RAM = 0x20000000;
const STACK_TOP = 0x20042000;
const RETURN_ADDRESS = 0x10000100;
const KEPT_REGISTERS = [4, 5, 6, 7, 8, 9, 10, 11];

const chip = new RP2040();
const complain = (_, message) => {
  throw new Error(`The emulator complained: ${message}`);
};
chip.logger = { debug() {}, info() {}, warn: complain, error: complain };

/**
 * Runs a tree's Thumb code on the bare rp2040js core. The buffer is put somewhere new for every
 * entry, and wiped afterwards, as if Espruino defragmented at every chance. `instructions` is how
 * many the last step took, and it is an error for that to pass the compiler's bound.
 */
export function thumbEngine(compiled) {
  const { manifest, code, worstInstructions } = emit(compiled, "thumb");
  const poolBytes = 4 * manifest.words;
  const size = poolBytes + code.length;
  const room = STACK_TOP - RAM - 4096 - size;
  if (room < 8) throw new Error(`${size} bytes of pool and code do not fit the RP2040's RAM`);
  let base = 0;

  const engine = {
    manifest,
    instructions: 0,
    connect(pool) {
      const bytes = new Uint8Array(pool.buffer);
      const enter = (offset, argument) => {
        const { core, sram } = chip;
        base = ((base + 1236) % room) & ~3;
        sram.set(bytes, base);
        sram.set(code, base + poolBytes);
        for (const register of KEPT_REGISTERS) core.registers[register] = 0xabcd0000 + register;
        core.registers.set([argument | 0, 0xdead, 0xdead, 0xdead]);
        core.SP = STACK_TOP;
        core.LR = RETURN_ADDRESS | 1;
        core.PC = RAM + base + poolBytes + offset;
        while (core.PC !== RETURN_ADDRESS) {
          if (++engine.instructions > worstInstructions) {
            throw new Error(`A step ran past its bound of ${worstInstructions} instructions`);
          }
          core.executeInstruction();
        }
        const isKept = (register) => core.registers[register] === 0xabcd0000 + register;
        if (core.SP !== STACK_TOP || !KEPT_REGISTERS.every(isKept)) {
          throw new Error("The code broke the calling convention");
        }
        bytes.set(sram.subarray(base, base + poolBytes));
        sram.fill(0xde, base, base + size);
        return core.registers[0];
      };
      return {
        step(clock) {
          engine.instructions = 0;
          return enter(0, clock);
        },
        resume: (result) => enter(2, result),
      };
    },
  };
  return engine;
}

/** Runs the IR itself. It is an error for a call to change a slot that its request does not declare. */
export function referenceEngine({ manifest, program }) {
  return {
    manifest,
    connect(pool, calls, trace) {
      const request = ({ call, writes }) => {
        const before = pool.slice();
        const answer = (calls[call]() + 1) | 0;
        const stray = before.findIndex(
          (word, slot) => word !== pool[slot] && !writes.includes(slot),
        );
        if (stray >= 0)
          throw new Error(`Call ${call} wrote slot ${stray}, which it does not declare`);
        return answer;
      };
      return { step: (argument) => interpret(program, pool, argument, { request, trace }) };
    },
  };
}

/** Each emitter's code, exactly as a board gets it, and the interpreter that both must agree with. */
export const ENGINES = {
  js: (compiled) => javaScriptEngine(compiled.manifest, compiled.program),
  thumb: thumbEngine,
  reference: referenceEngine,
};
