import type { EmulatedBoard } from "../../support/boards/index.js";

const STORE_THEN_POLL = Uint16Array.of(
  0xb672, // cpsid i
  0x6001, // str r1, [r0]
  0x2000, // movs r0, #0
  0x3001, // again: adds r0, #1
  0x6811, // ldr r1, [r2]
  0x4219, // tst r1, r3
  0xd0fb, // beq again
  0xb662, // cpsie i
  0x4770, // bx lr
);
/** Four instructions, of 1.5 cycles each. */
export const CYCLES_PER_POLL = 6;

/** The cycles from a write until a flag is set, to within a poll. The console is too slow for it. */
export function cyclesToFlag(
  board: EmulatedBoard,
  write: { address: number; value: number },
  flag: { address: number; mask: number },
): number {
  const code = Buffer.from(STORE_THEN_POLL.buffer).toString("base64");
  const polls = board.evaluate<number>(`
    E.nativeCall(1, "int(int,int,int,int)", atob("${code}"))(
      ${write.address}, ${write.value}, ${flag.address}, ${flag.mask})`);
  return (polls - 1) * CYCLES_PER_POLL;
}
