import type { PinState, Pull, Surroundings } from "../chip.js";
import type { Alarm, Clock } from "./clock.js";

/** A PWM signal, in cycles. Each period begins at the level `first`, and changes after `change`. */
export interface Wave {
  start: number;
  period: number;
  change: number;
  first: boolean;
}

/** What the chip puts on a pin. With `undefined` it leaves the pin alone. */
export type Drive = boolean | Wave | undefined;

interface Pad {
  drive: Drive;
  pull: Pull;
  /** The level on the wire, whoever sets it. */
  input: boolean;
  lettingGo: boolean;
  release?: Alarm;
  nextEdge?: Alarm;
}

/** Keeps rounding from putting an edge's own time just before the edge. */
const NUDGE = 1e-3;
/** A wire holds its level this long, which spans the moment in which firmware changes its mode. */
const HOLD_MS = 0.001;

/** Where a chip's pins meet their wires. PWM makes edges only on the pins that are listened to. */
export class Pads {
  /** Hears of each change of level on a wire. */
  onInput?: (pin: number, high: boolean) => void;
  private readonly pads: Pad[];

  constructor(
    count: number,
    private readonly clock: Clock,
    private readonly surroundings: Surroundings,
  ) {
    this.pads = Array.from({ length: count }, (_, pin) => ({
      drive: undefined,
      pull: "none",
      lettingGo: false,
      input: surroundings.input(pin) ?? false,
    }));
  }

  configure(pin: number, drive: Drive, pull: Pull): void {
    const pad = this.pads[pin];
    const letGo = drive === undefined && pad.drive !== undefined;
    if (letGo !== pad.lettingGo) {
      pad.release ??= this.clock.alarm(() => this.release(pin));
      pad.release.setAt(letGo ? this.clock.now + this.clock.cyclesIn(HOLD_MS) : Infinity);
      pad.lettingGo = letGo;
    }
    if (pad.drive === drive && pad.pull === pull) return;
    if (!letGo) pad.drive = drive;
    pad.pull = pull;
    this.settle(pin);
  }

  input(pin: number): boolean {
    return this.pads[pin].input;
  }

  state(pin: number): PinState {
    const { drive, pull } = this.pads[pin];
    const state = { output: drive !== undefined, high: this.isHigh(drive), pull };
    if (typeof drive !== "object") return state;
    const share = Math.min(1, drive.change / drive.period);
    const pwm = { duty: drive.first ? share : 1 - share, hz: this.clock.hz / drive.period };
    return { ...state, pwm };
  }

  settle(pin: number): void {
    const pad = this.pads[pin];
    const { drive } = pad;
    const high = this.isHigh(drive);
    if (typeof drive === "object" && this.surroundings.isListenedTo(pin)) {
      (pad.nextEdge ??= this.clock.alarm(() => this.settle(pin))).setAt(this.nextEdge(drive));
    } else pad.nextEdge?.setAt(Infinity);

    const input = drive === undefined ? (this.surroundings.input(pin) ?? pad.pull === "up") : high;
    if (input !== pad.input) {
      pad.input = input;
      this.onInput?.(pin, input);
    }
    this.surroundings.output(pin, high);
  }

  private release(pin: number): void {
    Object.assign(this.pads[pin], { drive: undefined, lettingGo: false });
    this.settle(pin);
  }

  private phase({ start, period }: Wave): number {
    return (this.clock.now + NUDGE - start) % period;
  }

  private isHigh(drive: Drive): boolean {
    if (typeof drive !== "object") return drive ?? false;
    return this.phase(drive) < drive.change ? drive.first : !drive.first;
  }

  private nextEdge(wave: Wave): number {
    if (wave.change <= 0 || wave.change >= wave.period) return Infinity;
    const phase = this.phase(wave);
    return this.clock.now + NUDGE - phase + (phase < wave.change ? wave.change : wave.period);
  }
}
