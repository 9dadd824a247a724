/** Types for the parts of Espruino that the firmware uses. Each file declares the globals it needs. */

export type Pin = { readonly pin: unique symbol };

/** A device that is not there takes every write, and reads as bytes of 255. */
export interface I2cBus {
  writeTo(address: number, ...bytes: (number | number[])[]): void;
  readFrom(address: number, count: number): Uint8Array;
}

export interface PinEvent {
  /** In seconds, stamped in the interrupt. */
  time: number;
  /** The edge before, whichever way it went. */
  lastTime?: number;
  state: boolean;
}

export type DigitalRead = (pin: Pin) => number;
export type DigitalWrite = (pins: Pin | Pin[], level: number) => void;
export type AnalogWrite = (pin: Pin, duty: number, options?: { freq: number }) => void;
export type PinMode = (pin: Pin, mode: string) => void;
export type SetWatch = (
  handler: (event: PinEvent) => void,
  pin: Pin,
  options: { repeat: true; edge: "both" | "falling"; debounce: number },
) => number;
export type SetTimer = (handler: () => void, ms: number) => number;
/** With no id it clears them all. */
export type ClearTimer = (id?: number) => void;

export interface EspruinoUtilities {
  CRC32(data: string | Uint8Array): number;
  /** Unless `automatic` is false, the idle loop kicks it. */
  enableWatchdog(seconds: number, automatic?: boolean): void;
  kickWatchdog: () => void;
  getErrorFlags(): string[];
  nativeCall(offset: number, signature: string, code?: string): (...given: unknown[]) => number;
  on(event: "kill", handler: () => void): void;
  on(event: "errorFlag", handler: (flags: string[]) => void): void;
  emit(event: "init"): void;
  removeAllListeners(event: "init"): void;
  toArrayBuffer(text: string): ArrayBuffer;
  toString(bytes: ArrayBufferLike | Uint8Array): string;
  toFlatString(fill: { data: number; count: number }, then?: string): string | undefined;
  /** Of the variable itself, or with `ofData` of the bytes that it holds. */
  getAddressOf(value: unknown, ofData: boolean): number;
}

export interface EspruinoProcess {
  /** Such as `2v29` or `2v28.12`. */
  version: string;
  env: { BOARD: string };
  memory(): { free: number; blocksize: number };
  on(event: "uncaughtException", handler: (error?: { stack?: string }) => void): void;
}

export interface Storage {
  /** On most boards this is a view of flash, which turns into null if the file is erased. */
  read(name: string): string | undefined;
  write(name: string, data: string, offset?: number, size?: number): void;
  erase(name: string): void;
  compact: () => void;
  /** The bytes that can be written without compacting. */
  getFree(): number;
  getStats(): { freeBytes: number; trashBytes: number };
}

/** The interrupt controller of every Cortex-M. */
export const enum Nvic {
  /** These two have a bit for each interrupt. */
  Enable = 0xe000e100,
  Disable = 0xe000e180,
  /** A byte for each. */
  Priorities = 0xe000e400,
}
