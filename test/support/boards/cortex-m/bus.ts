export const hex = (value: number) => `0x${value.toString(16)}`;

export const bit = (value: number, index: number) => ((value >>> index) & 1) === 1;

export const field = (value: number, lowest: number, width: number) =>
  (value >>> lowest) & ((1 << width) - 1);

/** The place of `offset` in a row of `count` registers that begins at `first`, if it is in it. */
export function indexIn(offset: number, first: number, count: number): number | undefined {
  return offset >= first && offset < first + 4 * count ? (offset - first) / 4 : undefined;
}

const PAGE_BITS = 10;

/** A block of 32-bit registers. As it stands, they keep what is written and do nothing. */
export class Peripheral {
  private readonly words: Uint32Array;

  constructor(readonly size = 1 << PAGE_BITS) {
    this.words = new Uint32Array(size / 4);
  }

  /** What the processor reads, which may have an effect. */
  read(offset: number): number {
    return this.stored(offset);
  }

  write(offset: number, value: number): void {
    this.store(offset, value);
  }

  stored(offset: number): number {
    return this.words[offset >> 2];
  }

  protected store(offset: number, value: number): void {
    this.words[offset >> 2] = value;
  }
}

/** Takes an access of any width to its peripheral. */
export class Bus {
  private readonly pages = new Map<number, { base: number; peripheral: Peripheral }>();

  attach(base: number, peripheral: Peripheral): void {
    for (let offset = 0; offset < peripheral.size; offset += 1 << PAGE_BITS) {
      this.pages.set((base + offset) >>> PAGE_BITS, { base, peripheral });
    }
  }

  read(address: number, size: number): number {
    const { base, peripheral } = this.find(address);
    const word = peripheral.read((address - base) & ~3);
    return size === 4 ? word : field(word, 8 * (address & 3), 8 * size);
  }

  write(address: number, size: number, value: number): void {
    const { base, peripheral } = this.find(address);
    const offset = (address - base) & ~3;
    if (size === 4) return peripheral.write(offset, value);
    const shift = 8 * (address & 3);
    const mask = ((1 << (8 * size)) - 1) << shift;
    peripheral.write(
      offset,
      ((peripheral.stored(offset) & ~mask) | ((value << shift) & mask)) >>> 0,
    );
  }

  private find(address: number) {
    const page = this.pages.get(address >>> PAGE_BITS);
    if (!page) throw new Error(`Emulator: there is no model of anything at ${hex(address)}`);
    return page;
  }
}
