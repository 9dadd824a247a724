import { and, binary, block, constant, exit, load, loop, not, routine } from "../../ir/build.js";
import { select, shift, slotIs, store, when } from "../../ir/build.js";
import { addressOf, peek, poke, pokeHalf } from "../../ir/machine.js";
import type { Block, Expr } from "../../ir/types.js";
import { bitOf, DUTY_BITS, holds, lazily, soon, type RegistersFor } from "./registers.js";

/* The names are those of Nordic's nrf52.h. Pins are numbered 32 to a port. */

const GPIO = {
  P0: 0x50000000,
  STRIDE: 0x300,
  OUT: 0x504,
  OUTSET: 0x508,
  OUTCLR: 0x50c,
  IN: 0x510,
  CNF: 0x700,
};
const RTC0 = { COUNTER: 0x4000b504, PRESCALER: 0x4000b508 };
const PWM = { SEQSTART0: 0x008, ENABLE: 0x500, COUNTERTOP: 0x508, SEQ0_PTR: 0x520, PSEL: 0x560 };
const PWM_UNITS = [0x4001c000, 0x40021000, 0x40022000];
const PWM_CHANNELS = 4;
const SAADC = 0x40007000;
const TASK = { START: 0x000, SAMPLE: 0x004, STOP: 0x008 };
const EVENT = { STARTED: 0x100, END: 0x104, STOPPED: 0x114 };
const SETTING = { ENABLE: 0x500, PSELP: 0x510, CONFIG: 0x518, RESOLUTION: 0x5f0 };
const RESULT = { PTR: 0x62c, MAXCNT: 0x630 };
const WDT_RR0 = 0x40010600;

const CNF = { OUTPUT: 1, DISCONNECT: 2, PULL_UP: 0xc, OPEN_DRAIN: 0x600 };
/** A gain of a quarter against a quarter of the supply, sampled for 3 µs. */
const FULL_SUPPLY = 0x1200;
/** Espruino leaves this bit to chance. It does nothing without oversampling. */
const BURST = 1 << 24;
const FOURTEEN_BITS = 3;
/** AIN0 to AIN7, which PSELP counts from 1. */
const ANALOG_PINS = [2, 3, 4, 5, 28, 29, 30, 31];
const RELOAD = 0x6e524635;

const portOf = (pin: number): number => GPIO.P0 + GPIO.STRIDE * (pin >> 5);
const configurationOf = (pin: number): number => portOf(pin) + GPIO.CNF + 4 * (pin & 31);
const at = (slot: number, offset: number): Expr => binary(load(slot), "+", offset);

/** Espruino gives a pin whichever PWM channel is free. This finds the unit and the channel's value. */
function channelFinder(newWord: () => number) {
  const [pin, unit, value, channel] = [newWord(), newWord(), newWord(), newWord()];
  // The loop counts down from 4 to 1.
  const selection = binary(at(unit, PWM.PSEL - 4), "+", shift(load(channel), "<<", 2));
  const place = binary(peek(at(unit, PWM.SEQ0_PTR)), "+", shift(load(channel), "<<", 1));
  const searchUnit = routine(
    block(
      loop(PWM_CHANNELS, channel, [
        when(binary(peek(selection), "==", load(pin)), [
          store(value, binary(place, "-", 2)),
          exit(peek(at(unit, PWM.ENABLE))),
        ]),
      ]),
      exit(0),
    ),
  );
  const search = PWM_UNITS.map((address) => [store(unit, address), when(searchUnit, exit(1))]);
  return { pin, unit, value, find: routine(block(search, exit(0))) };
}

/** Espruino switches the converter off after each reading, and a leaf may have set it otherwise. */
function converter(newWord: () => number) {
  const [input, result, event] = [newWord(), newWord(), newWord()];
  const comes = soon(peek(load(event)), newWord());
  const perform = (task: number, ending: number): Block =>
    block(
      store(event, SAADC + ending),
      poke(SAADC + task, 1),
      when(not(comes), exit(-1)),
      poke(load(event), 0),
    );
  const body = block(
    poke(SAADC + SETTING.ENABLE, 1),
    poke(SAADC + SETTING.RESOLUTION, FOURTEEN_BITS),
    poke(SAADC + SETTING.CONFIG, FULL_SUPPLY),
    poke(SAADC + SETTING.PSELP, load(input)),
    poke(SAADC + RESULT.PTR, addressOf(result)),
    poke(SAADC + RESULT.MAXCNT, 1),
    perform(TASK.START, EVENT.STARTED),
    perform(TASK.SAMPLE, EVENT.END),
    perform(TASK.STOP, EVENT.STOPPED),
    poke(SAADC + SETTING.ENABLE, 0),
    poke(SAADC + SETTING.PSELP, 0),
    // The result is a signed half word, which noise can take below 0.
    exit(select(slotIs(result, ">=", 0x8000), 0, load(result))),
  );
  return { input, convert: routine(body) };
}

export const nrf52Registers: RegistersFor = (_, newWord) => {
  const finder = lazily(() => channelFinder(newWord));
  const sharedConverter = lazily(() => converter(newWord));

  return {
    // The 24 bits of a 32,768 Hz count, moved to the top of a word.
    countsPerMs: (32_768 * 256) / 1000,
    clock: {
      isSetUp: not(peek(RTC0.PRESCALER)),
      use: (slot) => [store(slot, shift(peek(RTC0.COUNTER), "<<", 8))],
    },
    timer: { keepTime: [] },
    kickWatchdog: poke(WDT_RR0, RELOAD),
    input: (pin) => ({
      isSetUp: holds(configurationOf(pin), CNF.OUTPUT | CNF.DISCONNECT, 0),
      use: bitOf(portOf(pin) + GPIO.IN, pin & 31),
    }),
    output: (pin) => ({
      isSetUp: bitOf(configurationOf(pin), 0),
      use: (isHigh) =>
        poke(select(isHigh, portOf(pin) + GPIO.OUTSET, portOf(pin) + GPIO.OUTCLR), 1 << (pin & 31)),
    }),
    // The whole of its mode is written here, as Espruino cannot set that on every pin.
    line(pin) {
      const setLevel = (register: number): Block =>
        block(
          poke(portOf(pin) + register, 1 << (pin & 31)),
          poke(configurationOf(pin), CNF.OUTPUT | CNF.PULL_UP | CNF.OPEN_DRAIN),
        );
      return {
        isSetUp: constant(1),
        use: {
          pullLow: setLevel(GPIO.OUTCLR),
          release: setLevel(GPIO.OUTSET),
          isHigh: bitOf(portOf(pin) + GPIO.IN, pin & 31),
          isFalling: not(bitOf(portOf(pin) + GPIO.OUT, pin & 31)),
        },
      };
    },
    pwm(pin) {
      const found = finder();
      const [unit, value] = [newWord(), newWord()];
      const top = peek(at(unit, PWM.COUNTERTOP));
      const search = block(
        store(found.pin, pin),
        when(not(found.find), exit(0)),
        store(unit, load(found.unit)),
        store(value, load(found.value)),
        exit(1),
      );
      return {
        isSetUp: and([bitOf(configurationOf(pin), 0), routine(search)]),
        // A period begins low, and goes high at the value.
        use: (duty) =>
          block(
            pokeHalf(
              load(value),
              binary(top, "-", shift(binary(duty, "*", top), ">>>", DUTY_BITS)),
            ),
            poke(at(unit, PWM.SEQSTART0), 1),
          ),
      };
    },
    analog(pin) {
      const { input, convert } = sharedConverter();
      return {
        isSetUp: and([
          not(bitOf(configurationOf(pin), 0)),
          holds(SAADC + SETTING.CONFIG, ~BURST, FULL_SUPPLY),
        ]),
        use: routine(block(store(input, ANALOG_PINS.indexOf(pin) + 1), exit(convert))),
      };
    },
  };
};
