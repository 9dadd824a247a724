import type { EmulatedBoard, Pin } from "./board.js";

/** A chip, as its bus sees it. */
export interface I2cChip {
  /** It has been called. False leaves the call unanswered. */
  begin(isRead: boolean): boolean;
  write(byte: number): void;
  read(): number;
  /** At a stop, or the next start. */
  end?(): void;
}

/** The simplest of chips. */
export interface I2cTarget {
  /** Every byte that has been written to it. */
  readonly written: number[];
  /** What it gives to each read. */
  answer: number[];
}

function chipOf(target: I2cTarget): I2cChip {
  let unread = [...target.answer];
  return {
    begin: () => Boolean((unread = [...target.answer])),
    write: (byte) => void target.written.push(byte),
    read: () => unread.shift() ?? 255,
  };
}

const ACK_BIT = 8;

/** An I2C bus with its pull-ups, followed bit by bit. Take a chip out of the map to unplug it. */
export class I2cBus {
  /** The shortest times for which the clock has been low and high, in ms. */
  readonly shortest = { low: Infinity, high: Infinity };
  /** Hears each time that the clock falls. */
  onClock?: () => void;
  private readonly sunk = { scl: false, sda: false };
  private readonly shorted = { scl: false, sda: false };
  private readonly wires = { scl: true, sda: true };
  private lastEdgeMs = -Infinity;
  private chipSinks = false;
  private call?: { address?: number; chip?: I2cChip; isRead?: boolean; bit: number; byte: number };

  constructor(
    private readonly board: EmulatedBoard,
    private readonly pins: { scl: Pin; sda: Pin },
    private readonly chips: Map<number, I2cChip | I2cTarget>,
  ) {
    for (const line of ["scl", "sda"] as const) {
      board.setInput(pins[line], true).onSink(pins[line], (isSunk) => {
        this.sunk[line] = isSunk;
        this.settle();
      });
    }
  }

  /** Shorts a line to ground, or ends that. */
  short(line: "scl" | "sda", isShorted = true): void {
    this.shorted[line] = isShorted;
    this.settle();
  }

  /** Whether a chip is holding the data line down. */
  get isHeldByChip(): boolean {
    return this.chipSinks;
  }

  private settle(): void {
    const { board, pins, shorted, sunk, wires } = this;
    const scl = !sunk.scl && !shorted.scl;
    if (scl !== wires.scl) {
      const phase = scl ? "low" : "high";
      this.shortest[phase] = Math.min(this.shortest[phase], board.ms - this.lastEdgeMs);
      this.lastEdgeMs = board.ms;
      wires.scl = scl;
      if (scl) this.clockRose();
      else this.clockFell();
    }
    const sda = !sunk.sda && !shorted.sda && !this.chipSinks;
    if (sda !== wires.sda) {
      wires.sda = sda;
      if (scl) {
        this.call?.chip?.end?.();
        this.call = sda ? undefined : { bit: -1, byte: 0 };
      }
    }
    board.setInput(pins.scl, !shorted.scl).setInput(pins.sda, !shorted.sda && !this.chipSinks);
  }

  private clockRose(): void {
    const { call, wires } = this;
    if (!call) return;
    if (call.bit < ACK_BIT) call.byte = ((call.byte << 1) | Number(wires.sda)) & 255;
    else if (call.isRead && wires.sda) this.call = undefined;
  }

  private clockFell(): void {
    this.onClock?.();
    this.chipSinks = false;
    if (this.call?.chip && !this.chips.has(this.call.address!)) this.call = undefined;
    const { call } = this;
    if (!call) return;
    call.bit = (call.bit + 1) % (ACK_BIT + 1);
    if (call.bit < ACK_BIT) {
      if (call.isRead && call.bit === 0) call.byte = call.chip!.read();
      this.chipSinks = Boolean(call.isRead) && call.byte < 128;
    } else if (!call.chip) {
      const found = this.chips.get((call.address = call.byte >> 1));
      call.chip = found && ("begin" in found ? found : chipOf(found));
      call.isRead = (call.byte & 1) === 1;
      this.chipSinks = call.chip?.begin(call.isRead) ?? false;
      if (!this.chipSinks) this.call = undefined;
    } else if (!call.isRead) {
      call.chip.write(call.byte);
      this.chipSinks = true;
    }
  }
}

export function attachI2c(
  board: EmulatedBoard,
  scl: Pin,
  sda: Pin,
  chips: Map<number, I2cChip | I2cTarget>,
): I2cBus {
  return new I2cBus(board, { scl, sda }, chips);
}
