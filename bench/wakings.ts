import type { Rp2040Board } from "../test/support/boards/index.js";

/** From waking to sleeping again. An interrupt that is no tick wakes Espruino too. */
export interface Waking {
  readonly from: number;
  to: number;
  cycles: number;
  ticks: number;
}

const SLICE_MS = 0.05;

/** Runs for `ms`, and returns the wakings that lie wholly within that. */
export function wakingsIn(board: Rp2040Board, ms: number, ticksDone = (): number => 0): Waking[] {
  const end = board.ms + ms;
  const wakings: Waking[] = [];
  let wasAwake = true;
  while (board.ms < end) {
    const [from, before, ticks] = [board.ms, board.busyCycles, ticksDone()];
    const cycles = board.run(SLICE_MS).busyCycles - before;
    if (cycles && !wasAwake) wakings.push({ from, to: from, cycles: 0, ticks: 0 });
    const last = wakings.at(-1);
    if (cycles && last) {
      last.to = board.ms;
      last.cycles += cycles;
      last.ticks += ticksDone() - ticks;
    }
    wasAwake = cycles > 0;
  }
  return wasAwake ? wakings.slice(0, -1) : wakings;
}

/** Runs for `ms`, and returns every cycle spent awake. */
export function busyCyclesIn(board: Rp2040Board, ms: number): number {
  const before = board.busyCycles;
  return board.run(ms).busyCycles - before;
}
