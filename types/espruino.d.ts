/**
 * Espruino's globals, as far as a robot needs them. A project's `espalier-env.d.ts` brings these in,
 * and adds its board's pins. They are there only on the board.
 *
 * Timers, `console`, `atob` and `btoa` are left to TypeScript's own library, or to Node's types.
 */

declare namespace Espruino {
  /** A global such as `D2`, or what a device's `board.ts` is given. */
  type AnyPin = import("espalier").Pin;
  type Level = number | boolean;
  /** Bytes, in any of the forms that Espruino takes. */
  type Data = number | string | ArrayLike<number> | ArrayBuffer;

  // prettier-ignore
  type PinMode =
    | "analog" | "input" | "input_pullup" | "input_pulldown" | "output" | "opendrain"
    | "opendrain_pullup" | "af_output" | "af_opendrain" | "auto";

  interface PwmOptions {
    /** In hertz. */
    freq?: number;
    soft?: boolean;
    forceSoft?: boolean;
  }

  interface WatchOptions {
    repeat?: boolean;
    edge?: "rising" | "falling" | "both" | 1 | -1 | 0;
    /** In milliseconds. */
    debounce?: number;
    /** Another pin, which is read at the same moment. */
    data?: AnyPin;
    hispeed?: boolean;
  }

  interface Edge {
    state: boolean;
    /** In seconds, as from `getTime`. */
    time: number;
    /** Of the edge before, whichever way it went. The first has none. */
    lastTime?: number;
    pin: Pin;
    data?: boolean;
  }

  interface I2c {
    setup(options: { scl: AnyPin; sda: AnyPin; bitrate?: number }): void;
    writeTo(address: number | { address: number; stop: boolean }, ...data: Data[]): void;
    readFrom(address: number | { address: number; stop: boolean }, count: number): Uint8Array;
  }

  interface Spi {
    setup(options: {
      sck?: AnyPin;
      miso?: AnyPin;
      mosi?: AnyPin;
      baud?: number;
      mode?: 0 | 1 | 2 | 3;
      order?: "msb" | "lsb";
      bits?: number;
    }): void;
    /** The answer has the form of what was sent. */
    send(data: number, select?: AnyPin): number;
    send(data: string, select?: AnyPin): string;
    send(data: ArrayLike<number>, select?: AnyPin): Uint8Array;
    /** A pin at the end is held low meanwhile. */
    write(...data: (Data | AnyPin)[]): void;
  }

  interface SerialPort {
    setup(
      baud?: number,
      options?: {
        rx?: AnyPin;
        tx?: AnyPin;
        bytesize?: 7 | 8;
        parity?: "none" | "odd" | "even" | null;
        stopbits?: 1 | 2;
        flow?: "none" | "xon" | null;
      },
    ): void;
    unsetup(): void;
    on(event: "data", handler: (text: string) => void): void;
    removeAllListeners(event?: string): void;
    available(): number;
    read(count?: number): string;
    write(...data: Data[]): void;
    print(value: unknown): void;
    println(value: unknown): void;
  }

  interface OneWireBus {
    reset(): boolean;
    search(): string[];
    select(device: string): void;
    skip(): void;
    write(data: Data, keepPower?: boolean): void;
    read(): number;
    read(count: number): Uint8Array;
  }

  interface Storage {
    read(name: string, offset?: number, length?: number): string | undefined;
    readJSON(name: string, noErrors?: boolean): Untyped;
    write(name: string, data: Data, offset?: number, size?: number): boolean;
    writeJSON(name: string, value: unknown): boolean;
    erase(name: string): void;
    list(pattern?: RegExp): string[];
    getFree(): number;
  }

  interface Utilities {
    clip(value: number, min: number, max: number): number;
    sum(values: ArrayLike<number>): number;
    variance(values: ArrayLike<number>, mean: number): number;
    hwRand(): number;
    /** Of the chip, in degrees Celsius. */
    getTemperature(): number;
    getAnalogVRef(): number;
    CRC32(data: Data): number;
    toString(...data: Data[]): string;
    toUint8Array(...data: Data[]): Uint8Array;
    on(event: "init" | "kill", handler: () => void): void;
    /** Espruino has many more. */
    [member: string]: Untyped;
  }

  /** What is not described here can still be used, unchecked. */
  type Untyped = any;
}

interface Pin extends Espruino.AnyPin {
  read(): boolean;
  write(level: Espruino.Level): void;
  set(): void;
  reset(): void;
  toggle(): boolean;
  mode(mode: Espruino.PinMode): void;
  getMode(): Espruino.PinMode;
  pulse(level: Espruino.Level, ms: number | number[]): void;
}

declare function Pin(name: string | number): Pin;

declare const HIGH: 1;
declare const LOW: 0;

/** Of a list of pins, the first is the top bit. */
declare function digitalRead(pins: Espruino.AnyPin | Espruino.AnyPin[]): number;
declare function digitalWrite(pins: Espruino.AnyPin | Espruino.AnyPin[], to: Espruino.Level): void;
/** It does not wait. A list gives the lengths of a pulse, a gap, a pulse and so on. */
declare function digitalPulse(
  pin: Espruino.AnyPin,
  to: Espruino.Level,
  ms: number | number[],
): void;
/** From 0 to 1. */
declare function analogRead(pin: Espruino.AnyPin): number;
/** The duty is from 0 to 1. */
declare function analogWrite(pin: Espruino.AnyPin, duty: number, how?: Espruino.PwmOptions): void;
declare function pinMode(pin: Espruino.AnyPin, mode: Espruino.PinMode, automatic?: boolean): void;
declare function getPinMode(pin: Espruino.AnyPin): Espruino.PinMode;
declare function shiftOut(
  pins: Espruino.AnyPin | Espruino.AnyPin[],
  options: { clk?: Espruino.AnyPin; clkPol?: Espruino.Level; repeat?: number },
  data: Espruino.Data,
): void;

declare function setWatch(
  handler: (edge: Espruino.Edge) => void,
  pin: Espruino.AnyPin,
  options?: Espruino.WatchOptions,
): number;
/** The id is needed, as without one Espruino would also clear the stop button's watch. */
declare function clearWatch(id: number): void;

/** In seconds. */
declare function getTime(): number;
declare function getSerial(): string;
declare function print(...values: unknown[]): void;

declare function peek8(address: number): number;
declare function peek16(address: number): number;
declare function peek32(address: number): number;
declare function poke8(address: number, value: number): void;
declare function poke16(address: number, value: number): void;
declare function poke32(address: number, value: number): void;

declare const E: Espruino.Utilities;
declare const Graphics: Espruino.Untyped;
/** Each of these three makes a bus in software, on any pins. */
declare const I2C: new () => Espruino.I2c;
declare const SPI: new () => Espruino.Spi;
declare const Serial: new () => Espruino.SerialPort;
declare const OneWire: new (pin: Espruino.AnyPin) => Espruino.OneWireBus;

// Declared as Node's types declare it, so that the two merge in a project that has both.
declare namespace NodeJS {
  interface Require {
    (name: "Storage"): Espruino.Storage;
    (name: "neopixel"): { write(pin: Espruino.AnyPin, colours: ArrayLike<number>): void };
    (name: string): Espruino.Untyped;
  }
}
declare var require: NodeJS.Require;
