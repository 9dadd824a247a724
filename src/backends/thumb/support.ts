import { Label, type Assembler } from "./assembler.js";
import * as arm from "./instructions.js";
import { Condition, LR, PC, R0, R1, R2, R3, R4, R5, R6, R7 } from "./instructions.js";

/*
 * The fixed code around the routines. Memory holds the program's slots, a save area for return
 * addresses, and then the code. Espruino may move all of it between any two entries, so each entry
 * finds the pool from the program counter, and addresses are saved as offsets.
 */

/** Each of these reaches the next `WORDS_IN_REACH` slots. */
export const BASES = [R7, R6, R5, R4];

const LEAVE = arm.pop(R4, R5, R6, R7, PC);
const WORD_BITS = 32;

export interface Memory {
  /** The program's own slots. */
  readonly slots: number;
  /** How deeply its routines nest. */
  readonly depth: number;
}

/** Given the first of the `BASES`, sets as many more as the slots need. */
export function setFurtherBases(slots: number): number[] {
  return BASES.slice(1, Math.ceil(slots / arm.WORDS_IN_REACH)).flatMap((base, index) => [
    arm.mov(base, BASES[index]),
    arm.addsByte(base, 4 * arm.WORDS_IN_REACH),
  ]);
}

/** On the stack at a request: a marker, a return address for each routine, and the request's. */
const framesOf = ({ depth }: Memory): number => depth + 2;

/** The save area holds its own length, then the frames. */
export function wordsBeforeCode(memory: Memory): number {
  return memory.slots + 1 + framesOf(memory);
}

/**
 * Writes `step` at byte 0 and `resume` at byte 2. `step` runs `start` with its argument in R0.
 * Returns a function that writes the routine behind requests, which must follow all its callers.
 */
export function writeEntries(
  asm: Assembler,
  memory: Memory,
  start: () => void,
): (request: Label) => void {
  // The two entries differ only in R2, which is 1 for `resume`.
  const doors = [arm.b(1), arm.movsByte(R2, 1), arm.b(0), arm.movsByte(R2, 0)];
  const entry = [...doors, arm.push(R4, R5, R6, R7, LR)];
  const pcOffset = 2 * entry.length + 4;
  entry.push(
    arm.mov(R7, PC),
    ...arm.loadConstant(R1, 4 * wordsBeforeCode(memory) + pcOffset),
    arm.subs(R7, R7, R1),
    ...setFurtherBases(memory.slots),
    arm.cmpByte(R2, 0),
  );
  const resume = new Label();
  asm.code(...entry);
  asm.jump(resume, Condition.NotEqual);
  asm.code(arm.push(R7));
  start();
  asm.returnWith(arm.pop(R1), arm.movsByte(R0, 0), LEAVE);

  return (request) => {
    asm.place(request);
    writeSuspend(asm, memory);
    // JavaScript makes the call, and comes back through the entry and its longest branch.
    asm.detour(entry.length + 2);
    asm.place(resume);
    writeRestore(asm, memory);
  };
}

function findSaveArea({ slots }: Memory): number[] {
  return [...arm.loadConstant(R3, 4 * slots), arm.adds(R3, R3, R7)];
}

/** Moves the stack to the save area, down to the marker (offset 0), and returns R0 to JavaScript. */
function writeSuspend(asm: Assembler, memory: Memory): void {
  asm.code(arm.push(LR), ...findSaveArea(memory), arm.mov(R2, R3), arm.addsByte(R2, 4));
  asm.loop(
    framesOf(memory),
    () => asm.code(arm.pop(R1), arm.subs(R1, R1, R7), arm.stmia(R2, R1)),
    Condition.NotEqual,
  );
  asm.code(arm.subs(R2, R2, R3), arm.subsByte(R2, 4), arm.str(R2, R3, 0), LEAVE);
}

function writeRestore(asm: Assembler, memory: Memory): void {
  asm.code(...findSaveArea(memory), arm.ldr(R2, R3, 0));
  asm.loop(
    framesOf(memory),
    () =>
      asm.code(arm.ldrIndexed(R1, R3, R2), arm.adds(R1, R1, R7), arm.push(R1), arm.subsByte(R2, 4)),
    Condition.NotEqual,
  );
  asm.returnWith(arm.pop(PC));
}

/** Negates the register if `mask` is all ones, and leaves it if `mask` is zero. */
export function applySign(register: arm.Register, mask: arm.Register): number[] {
  return [arm.eors(register, mask), arm.subs(register, register, mask)];
}

/** ARMv6-M cannot divide. This leaves R0 / R1 in R0 and the remainder in R1, both 0 if R1 is. */
export function writeDivide(asm: Assembler, divide: Label): void {
  const byZero = new Label();
  asm.place(divide);
  asm.code(arm.push(R4, R5, LR), arm.cmpByte(R1, 0));
  asm.jump(byZero, Condition.Equal);
  asm.code(arm.asrs(R4, R0, WORD_BITS - 1), ...applySign(R0, R4));
  asm.code(arm.asrs(R5, R1, WORD_BITS - 1), ...applySign(R1, R5), arm.eors(R5, R4));
  asm.code(arm.movsByte(R2, 0), arm.movsByte(R3, WORD_BITS));
  asm.loop(
    WORD_BITS,
    () => {
      const tooSmall = new Label();
      asm.code(arm.lsls(R0, R0, 1), arm.adcs(R2, R2), arm.cmp(R2, R1));
      asm.jump(tooSmall, Condition.CarryClear);
      asm.code(arm.subs(R2, R2, R1), arm.addsByte(R0, 1));
      asm.place(tooSmall);
      asm.code(arm.subsByte(R3, 1));
    },
    Condition.NotEqual,
  );
  asm.returnWith(...applySign(R0, R5), ...applySign(R2, R4), arm.mov(R1, R2), arm.pop(R4, R5, PC));
  asm.place(byZero);
  asm.returnWith(arm.movsByte(R0, 0), arm.pop(R4, R5, PC));
}
