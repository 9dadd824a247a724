import { loadAddon, Shared, type Cpu } from "./addon.js";

export const RAM_ADDRESS = 0x20000000;
const PAGE_SIZE = 4096;

export interface MemoryMap {
  flashSize: number;
  /** Flash may appear at several addresses. */
  flashAddresses: number[];
  ramSize: number;
  /** What the factory wrote, by address. */
  roms: [address: number, bytes: Uint8Array][];
  /** Where the peripherals are. */
  busWindows: [address: number, size: number][];
}

/** A chip's memory and registers. They are the engine's own for as long as it is loaded. */
export interface Snapshot {
  flash: Buffer;
  ram: Buffer;
  registers?: Buffer;
}

const engines = new Map<MemoryMap, Engine>();

/**
 * Runs all the chips of one kind, which take turns. So a board owns no native memory, and finds
 * the firmware already translated by those before it.
 */
export class Engine {
  readonly addon = loadAddon();
  readonly shared = new Float64Array(Object.keys(Shared).length);
  readonly cpu: Cpu = this.addon.open(this.shared);
  /** True during `run`, when no other chip may be loaded. */
  busy = false;

  private readonly flash: Buffer;
  private readonly ram: Buffer;
  private readonly registersAtReset: Buffer;
  private readonly changedPages = new Set<number>();
  private loaded?: Snapshot;

  static for(map: MemoryMap): Engine {
    if (!engines.has(map)) engines.set(map, new Engine(map));
    return engines.get(map)!;
  }

  private constructor(private readonly map: MemoryMap) {
    const { addon, cpu } = this;
    this.flash = Buffer.alloc(map.flashSize);
    this.ram = Buffer.alloc(map.ramSize);
    for (const address of map.flashAddresses) addon.mapMemory(cpu, address, this.flash, false);
    addon.mapMemory(cpu, RAM_ADDRESS, this.ram, true);
    for (const [address, bytes] of map.roms) addon.mapMemory(cpu, address, bytes, false);
    for (const [address, size] of map.busWindows) addon.mapBus(cpu, address, size);
    this.registersAtReset = addon.saveRegisters(cpu);
  }

  load(snapshot: Snapshot): void {
    if (snapshot === this.loaded) return;
    if (this.busy) throw new Error("A board cannot be run from a callback of another of its kind");
    const { addon, cpu, flash, ram } = this;
    if (this.loaded) {
      this.loaded.flash = Buffer.from(flash);
      this.loaded.ram = Buffer.from(ram);
      this.loaded.registers = addon.saveRegisters(cpu);
    }
    for (let page = 0; page < flash.length; page += PAGE_SIZE) {
      const end = page + PAGE_SIZE;
      if (flash.compare(snapshot.flash, page, end, page, end)) this.changedPages.add(page);
    }
    flash.set(snapshot.flash);
    ram.set(snapshot.ram);
    addon.restoreRegisters(cpu, snapshot.registers ?? this.registersAtReset);
    addon.forgetCode(cpu, RAM_ADDRESS, ram.length);
    this.loaded = Object.assign(snapshot, { flash, ram });
  }

  flashChanged(offset: number, length: number): void {
    for (let page = offset - (offset % PAGE_SIZE); page < offset + length; page += PAGE_SIZE) {
      this.changedPages.add(page);
    }
  }

  /** To be called between runs. */
  forgetChangedCode(): void {
    if (this.changedPages.size === 0) return;
    for (const page of this.changedPages) {
      for (const address of this.map.flashAddresses) {
        this.addon.forgetCode(this.cpu, address + page, PAGE_SIZE);
      }
    }
    this.changedPages.clear();
  }
}
