import { field, hex, Peripheral } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";

export const FLASH_ADDRESS = 0x08000000;

const SR = 0x0c;
const CR = 0x10;

const CR_PG = 1 << 0;
const CR_SER = 1 << 1;
const CR_STRT = 1 << 16;
const CR_LOCK = 1 << 31;

/** The data sheet's typical times, for a word and for a sector of each size. */
const PROGRAM_MS = 0.016;
const ERASE_MS: Record<number, number> = { 16: 250, 64: 550, 128: 1000 };
const SECTOR_KB = [16, 16, 16, 16, 64, 128, 128, 128];

/** The words that are written one after another, up to the next lock, make one operation. */
export class FlashController extends Peripheral {
  private run?: { offset: number; bytes: number[]; before: number[] };

  constructor(private readonly chip: CortexChip) {
    super();
  }

  /** Hears of the processor's write to an address in flash, just before it happens. */
  program(address: number, size: number, value: number): void {
    if (!(this.stored(CR) & CR_PG) || address < FLASH_ADDRESS) {
      throw new Error(`Emulator: HardFault: a write to ${hex(address)}, which is read-only`);
    }
    const offset = address - FLASH_ADDRESS;
    if (this.run && this.run.offset + this.run.bytes.length !== offset) this.finishRun();
    this.run ??= { offset, bytes: [], before: [] };
    this.run.before.push(...this.chip.memoryAt(address).subarray(0, size));
    for (let i = 0; i < size; i++) this.run.bytes.push(field(value, 8 * i, 8));
    this.chip.stall(PROGRAM_MS);
  }

  override write(offset: number, value: number): void {
    // It is never busy, as the processor stalls instead, and has no errors to clear.
    if (offset === SR) return;
    if (offset !== CR) return this.store(offset, value);
    this.store(CR, value & ~(CR_STRT | CR_LOCK));
    if (value & (CR_LOCK | CR_STRT)) this.finishRun();
    if (value & CR_STRT && value & CR_SER) this.erase(field(value, 3, 4));
  }

  private finishRun(): void {
    if (!this.run) return;
    const { offset, bytes, before } = this.run;
    // The processor has stored the words as if in RAM.
    this.chip.memoryAt(FLASH_ADDRESS + offset).set(before);
    this.chip.programFlash(offset, bytes);
    this.run = undefined;
  }

  private erase(sector: number): void {
    const startKb = SECTOR_KB.slice(0, sector).reduce((sum, size) => sum + size, 0);
    this.chip.eraseFlash(1024 * startKb, 1024 * SECTOR_KB[sector]);
    this.chip.stall(ERASE_MS[SECTOR_KB[sector]]);
  }
}
