import { constants, createContext, runInContext, type Context } from "node:vm";
import { crc32 } from "node:zlib";
import { fakeStorage, type StoredFile } from "./fake-storage.js";
import type { Sonar } from "./boards/index.js";

export interface FakeOptions {
  /** What `saveFlash` gave. */
  flash?: StoredFile[];
  board?: string;
  version?: string;
  storageBytes?: number;
  freeVariables?: number;
  /** The input queue's size, past which bytes are lost, and how fast it is drained. */
  queueBytes?: number;
  bytesPerMs?: number;
  /** `zero-duty-high`: `analogWrite(pin, 0)` leaves the pin high. `nrf52`: a `digitalWrite` on a PWM pin ends all PWM. */
  quirk?: "zero-duty-high" | "nrf52";
}

type Handler = (...values: unknown[]) => unknown;

interface Watch {
  pin: string;
  edge: string;
  handler: Handler;
  lastTime?: number;
}

interface PinState {
  mode?: string;
  duty?: number;
  pwm?: { freq?: number };
}

/** Unwinds the board's JavaScript when its power goes, it is reset, or it is interrupted. */
class Abort extends Error {}

const PINS = ["A", "B", "C", "D", "H", "V"].flatMap((port) =>
  Array.from({ length: 46 }, (_, n) => port + n),
);
const POLL_MS = 0.5;

/** Enough of Espruino to run the minified firmware, on virtual time, with `Rp2040Board`'s methods. */
export class FakeEspruino {
  ms = 0;
  powered = true;
  readonly plugged = true;
  watchdogResets = 0;
  onData?: (data: Buffer) => void;
  readonly flashOperations: { kind: "erase" | "program" }[] = [];
  /** Calls to what only some boards have, such as `NRF.setServices`. */
  readonly boardCalls: string[] = [];
  bytesDropped = 0;

  private readonly files: StoredFile[];
  private context!: Context;
  private pins = new Map<string, PinState>();
  private readonly inputs = new Map<string, number>();
  private readonly sonars = new Map<string, () => void>();
  private timers = new Map<number, { at: number; every?: number; handler: Handler }>();
  private watches = new Map<number, Watch>();
  private listeners = new Map<string, Handler[]>();
  private watchdog?: { at: number; ms: number; automatic: boolean };
  private outside: { at: number; happen: () => void }[] = [];
  private events: (() => void)[] = [];
  private queue = "";
  private line = "";
  private output = "";
  private lastTimer = 0;
  private resetCause = 0;
  private stalledUntil = 0;
  private interruptAt = Infinity;
  private cut?: { operation: number; fraction: number };
  private aborted = false;

  constructor(private readonly options: FakeOptions = {}) {
    this.files = structuredClone(options.flash ?? []);
    this.powerCycle();
  }

  run(ms: number): this {
    const end = this.ms + ms;
    while (this.powered && this.ms < end) {
      const stalled = this.ms < this.stalledUntil;
      if (!stalled) this.idle();
      const due = stalled ? [this.stalledUntil] : [...this.timers.values()].map(({ at }) => at);
      if (!stalled && (this.queue || this.events.length > 0)) due.push(this.ms + 1);
      const next = Math.min(
        end,
        this.watchdog?.at ?? end,
        ...due,
        ...this.outside.map(({ at }) => at),
      );
      this.advance(Math.max(0, next - this.ms));
      if (this.watchdog?.automatic && !stalled) this.kick();
      if (this.watchdogExpired) this.resetByWatchdog();
    }
    return this;
  }

  runUntil(done: () => unknown, withinMs = 5000, stepMs = 1): number {
    const start = this.ms;
    while (!done()) {
      if (!this.powered || this.ms - start >= withinMs)
        throw new Error(`Gave up waiting for ${done}`);
      this.run(stepMs);
    }
    return this.ms - start;
  }

  /** The interpreter does nothing for a while, as in the debugger or a blocked `print`. */
  stall(ms: number): this {
    this.stalledUntil = this.ms + ms;
    return this;
  }

  /** Ctrl-C, twice, reaches a callback that is busy at that time. */
  interruptAfter(ms: number): this {
    this.interruptAt = this.ms + ms;
    return this;
  }

  powerCycle({ byWatchdog = false }: { byWatchdog?: boolean; usb?: boolean } = {}): this {
    this.resetCause = byWatchdog ? -1 : 0;
    this.powered = true;
    this.cut = this.watchdog = undefined;
    this.pins = new Map();
    this.queue = "";
    this.stalledUntil = 0;
    this.restart(".bootcde");
    return this;
  }

  cutPowerAfter(operations: number, fraction = 0): void {
    this.cut = { operation: this.flashOperations.length + operations, fraction };
  }

  saveFlash(): StoredFile[] {
    return structuredClone(this.files);
  }

  /** The cable makes no difference to it. */
  plugIn(): void {}

  unplug(): void {}

  openPort(): this {
    return this;
  }

  closePort(): this {
    return this;
  }

  write(data: string | Uint8Array): this {
    const text = typeof data === "string" ? data : Buffer.from(data).toString("latin1");
    const room = (this.options.queueBytes ?? Infinity) - this.queue.length;
    this.queue += text.slice(0, room);
    this.bytesDropped += Math.max(0, text.length - room);
    return this;
  }

  read(): string {
    const text = this.output;
    this.output = "";
    return text;
  }

  evaluate<Value = unknown>(source: string): Value {
    return structuredClone(runInContext(source, this.context));
  }

  duty(pin: string): number {
    return this.powered ? (this.pins.get(pin)?.duty ?? 0) : 0;
  }

  isOutput(pin: string): boolean {
    return this.pins.get(pin)?.duty !== undefined;
  }

  pull(pin: string): string {
    return /pull(up|down)/.exec(this.pins.get(pin)?.mode ?? "")?.[1] ?? "none";
  }

  frequency(pin: string): number | undefined {
    return this.pins.get(pin)?.pwm?.freq;
  }

  setAnalog(pin: string, fraction: number): this {
    this.inputs.set(pin, fraction);
    return this;
  }

  setInput(pin: string, level: boolean | undefined): this {
    const before = this.inputLevel(pin);
    if (level === undefined) this.inputs.delete(pin);
    else this.inputs.set(pin, Number(level));
    const high = this.inputLevel(pin);
    for (const [id, watch] of this.watches) {
      if (watch.pin !== pin || high === before) continue;
      const event = { time: this.ms / 1000, lastTime: watch.lastTime, state: high === 1 };
      watch.lastTime = event.time;
      if (watch.edge === "both" || !high)
        this.events.push(() => this.watches.has(id) && watch.handler(event));
    }
    return this;
  }

  press(pin: string, ms = 100): this {
    return this.setInput(pin, false).run(ms).setInput(pin, undefined).run(ms);
  }

  attachSonar(trigger: string, echo: string, mm = 1000): Sonar {
    const sonar: Sonar = { mm, connected: true, pings: [], echoes: [] };
    this.sonars.set(trigger, () => {
      sonar.pings.push(this.ms);
      if (!sonar.connected) return;
      this.after(0.5, () => this.setInput(echo, true));
      this.after(0.5 + Math.min(38, (sonar.mm * 2) / 343), () => {
        this.setInput(echo, false);
        sonar.echoes.push(this.ms);
      });
    });
    return sonar;
  }

  after(ms: number, happen: () => void): void {
    this.outside.push({ at: this.ms + ms, happen });
  }

  private get watchdogExpired(): boolean {
    return this.ms >= (this.watchdog?.at ?? Infinity);
  }

  private resetByWatchdog(): void {
    this.watchdogResets++;
    this.powerCycle({ byWatchdog: true });
  }

  private kick(): void {
    if (this.watchdog) this.watchdog.at = this.ms + this.watchdog.ms;
  }

  private advance(ms: number): void {
    this.ms += ms;
    const due = this.outside.filter(({ at }) => at <= this.ms + 1e-9);
    this.outside = this.outside.filter((each) => !due.includes(each));
    for (const { happen } of due) happen();
  }

  private inputLevel(pin: string): number {
    return this.inputs.get(pin) ?? Number(this.pins.get(pin)?.mode === "input_pullup");
  }

  /** One turn of Espruino's idle loop: console, pin events, then timers, replaying missed ones. */
  private idle(): void {
    const taken = this.queue.slice(0, this.options.bytesPerMs ?? 1000);
    this.queue = this.queue.slice(taken.length);
    for (const character of taken) this.type(character);
    for (const event of this.events.splice(0)) this.guarded(event);
    for (const [id, timer] of this.timers) {
      if (timer.at > this.ms + 1e-9 || this.aborted) continue;
      if (timer.every) timer.at += timer.every;
      else this.timers.delete(id);
      this.guarded(timer.handler, id);
    }
  }

  private type(character: string): void {
    if (character === "\n" || character === "\r") {
      const code = this.line.replace(/"(\\.|[^"\\])*"/g, "");
      const unclosed = code.split(/[([{]/).length > code.split(/[)\]}]/).length;
      if (unclosed && !code.includes('"')) return;
      const line = this.line;
      this.line = "";
      this.guarded(() => this.execute(line));
    } else if (character === "\x03" || (this.line + character).endsWith("\x1b[2H")) {
      this.line = "";
    } else if (character >= " " || character === "\x1b") {
      this.line += character;
    }
  }

  private execute(line: string): void {
    try {
      runInContext(line, this.context);
    } catch (error) {
      const hasTrace = typeof error === "object" && !(error instanceof Abort);
      throw hasTrace ? Object.assign(error!, { stack: "    at REPL" }) : error;
    }
  }

  private guarded(work: Handler, timer?: number): void {
    if (this.aborted) return;
    try {
      work();
    } catch (error) {
      if (this.aborted) return;
      if (error instanceof Abort) {
        this.timers.delete(timer!);
        this.emit("errorFlag", ["CALLBACK"]);
      } else if (!this.emit("uncaughtException", error)) {
        this.print(`Uncaught ${error}\r\n`);
      }
    }
  }

  private emit(event: string, value?: unknown): boolean {
    this.listeners.get(event)?.forEach((listener) => listener(value));
    return this.listeners.has(event);
  }

  private print(text: string): void {
    if (this.onData) this.onData(Buffer.from(text, "latin1"));
    else this.output += text;
  }

  /** Like an RP2040, it keeps its pins and its watchdog over `reset()` and `load()`. */
  private restart(file?: string): void {
    this.timers = new Map();
    this.listeners = new Map();
    this.watches = new Map();
    this.events = [];
    this.line = "";
    this.aborted = false;
    const globals = this.globals();
    // A plain global object is many times faster than a contextified one.
    this.context = Object.assign(createContext(constants.DONT_CONTEXTIFY), {
      ...globals,
      __FILE__: file === ".bootcde" ? undefined : file,
    });
    runInContext(
      "var global = this; Date.now = function () { return getTime() * 1000; }",
      this.context,
    );
    const code = file && (globals.require() as ReturnType<typeof fakeStorage>).read(file);
    if (code) this.guarded(() => runInContext(code, this.context));
  }

  private flash = (kind: "erase" | "program", apply: (fraction: number) => void): void => {
    if (this.aborted) throw new Abort();
    const cut = this.cut?.operation === this.flashOperations.length;
    this.flashOperations.push({ kind });
    apply(cut ? this.cut!.fraction : 1);
    if (!cut) return;
    this.powered = false;
    this.aborted = true;
    throw new Abort();
  };

  /** Reading a pin that was never set up takes time, so a loop that polls one can hang or be interrupted. */
  private poll(pin: string): number {
    this.advance(POLL_MS);
    this.aborted ||= this.watchdogExpired;
    if (this.ms < this.interruptAt && !this.aborted) return this.inputLevel(pin);
    this.interruptAt = Infinity;
    throw new Abort();
  }

  private drive(pin: string, duty: number, pwm?: PinState["pwm"]): void {
    if (this.aborted) return;
    if (this.options.quirk === "nrf52" && !pwm && this.pins.get(pin)?.pwm) {
      for (const [other, state] of this.pins) if (state.pwm) this.pins.set(other, { duty: 0 });
    }
    if (!duty && this.duty(pin)) this.sonars.get(pin)?.();
    const stuck = this.options.quirk === "zero-duty-high" && pwm && duty === 0;
    this.pins.set(pin, { duty: stuck ? 1 : Math.min(1, Math.max(0, duty)), pwm });
  }

  private globals() {
    const { board = "ESPR_RP2040_PICO", version = "2v29", freeVariables = 11_000 } = this.options;
    const print = (text: string) => this.aborted || this.print(text);
    const storage = fakeStorage(
      this.files,
      this.options.storageBytes ?? 256 * 1024,
      this.flash,
      print,
    );
    const on = (event: string, handler: Handler) =>
      this.listeners.set(event, [...(this.listeners.get(event) ?? []), handler]);
    const timer = (repeat: boolean) => (work: Handler | string, ms: number) => {
      const handler = typeof work === "string" ? () => runInContext(work, this.context) : work;
      this.timers.set(++this.lastTimer, {
        at: this.ms + ms,
        every: repeat ? ms : undefined,
        handler,
      });
      return this.lastTimer;
    };
    const clear = (id?: number) =>
      id === undefined ? this.timers.clear() : this.timers.delete(id);
    const load = (file?: string) =>
      this.events.push(() => {
        this.emit("kill");
        this.restart(file);
      });
    const record =
      (name: string) =>
      (...values: unknown[]) =>
        this.boardCalls.push(`${name}(${JSON.stringify(values).slice(1, -1)})`);
    return {
      ...Object.fromEntries([...PINS, "LED1", "BTN1"].map((pin) => [pin, pin])),
      require: (module = "Storage") =>
        module === "Storage" ? storage : { add: record("timer.add"), setOptions: record(module) },
      print: (...parts: unknown[]) => print(`${parts.join(" ")}\r\n`),
      atob: (text: string) => Buffer.from(text, "base64").toString("latin1"),
      btoa,
      poke8() {},
      poke32() {},
      peek32: () => this.resetCause,
      getTime: () => this.ms / 1000,
      setTimeout: timer(false),
      setInterval: timer(true),
      clearTimeout: clear,
      clearInterval: clear,
      reset: () => load(),
      load: (file = ".bootcde") => load(file),
      pinMode: (pin: string, mode: string) => this.pins.set(pin, { mode }),
      digitalRead: (pin: string) => (this.pins.has(pin) ? this.inputLevel(pin) : this.poll(pin)),
      analogRead: (pin: string) => this.inputLevel(pin),
      digitalWrite: (pins: string | string[], level: number) =>
        [pins].flat().forEach((pin) => this.drive(pin, level ? 1 : 0)),
      analogWrite: (pin: string, duty: number, pwm = {}) => this.drive(pin, duty, pwm),
      setWatch: (handler: Handler, pin: string, { edge }: { edge: string }) => {
        this.watches.set(++this.lastTimer, { pin, edge, handler });
        return this.lastTimer;
      },
      clearWatch: (id?: number) => void (id ? this.watches.delete(id) : this.watches.clear()),
      // Timers and watches are all that can be seen to leak here.
      process: {
        on,
        version,
        env: { BOARD: board },
        memory: () => ({
          free: freeVariables,
          usage: this.timers.size + this.watches.size,
          blocksize: 14,
        }),
      },
      NRF: { setServices: record("NRF.setServices") },
      Jolt: { setDriverMode: record("Jolt.setDriverMode") },
      E: {
        on,
        emit: (event: string) => this.events.push(() => this.emit(event)),
        removeAllListeners: (event: string) => this.listeners.delete(event),
        CRC32: (text: string) => crc32(Buffer.from(text, "latin1")),
        toString: (bytes: Uint8Array) => Buffer.from(bytes).toString("latin1"),
        getErrorFlags: () => [],
        setConsole: record("E.setConsole"),
        kickWatchdog: () => this.kick(),
        enableWatchdog: (seconds: number, automatic = true) => {
          this.watchdog = { ms: seconds * 1000, at: this.ms + seconds * 1000, automatic };
        },
      },
    };
  }
}
