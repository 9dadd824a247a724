import { and, binary, block, exit, isConstant, load, not, routine } from "../../ir/build.js";
import { select, shift, store, when } from "../../ir/build.js";
import { peek, poke } from "../../ir/machine.js";
import type { Block, Expr } from "../../ir/types.js";
import { Watchdog } from "../../runtime/protocol.js";
import { bitOf, DUTY_BITS, lazily, soon } from "./registers.js";
import type { Alarm, RegistersFor } from "./registers.js";

/* The names are those of the Pico SDK's headers. */

const SIO = { IN: 0xd0000004, OUT_SET: 0xd0000014, OUT_CLR: 0xd0000018, OE: 0xd0000020 };
const [OE_SET, OE_CLR] = [SIO.OE + 4, SIO.OE + 8];
const TIMER = { ALARM0: 0x40054010, RAWL: 0x40054028, INTR: 0x40054034, INTE: 0x40054038 };
const WATCHDOG = { LOAD: 0x40058004, TICK: 0x4005802c };
const ADC = { CS: 0x4004c000, RESULT: 0x4004c004 };
const PWM = { CH0: 0x40050000, STRIDE: 0x14, CC: 0x0c, TOP: 0x10 };
const CORE = { ISER: 0xe000e100, ICER: 0xe000e180, ISPR: 0xe000e200, VTOR: 0xe000ed08 };
const GPIO0_CTRL = 0x40014004;
/** Added to an address, these change only the bits that are written. */
const ALIAS = { XOR: 0x1000, SET: 0x2000, CLR: 0x3000 };

const FUNCTION = { PWM: 4, SIO: 5 };
const ADC_CS = { EN: 1, START_ONCE: 4, READY_BIT: 8, AINSEL_BIT: 12 };
const FIRST_ADC_PIN = 26;
const TICK_RUNNING_BIT = 10;
/** It counts twice a microsecond. */
const WATCHDOG_COUNT = 2_000_000 * Watchdog.Seconds;
/** The SDK has alarm 3, and Espruino takes 0. Of equal priorities, its number beats the pins'. */
const ALARM = 2;
const ALARM_BIT = 1 << ALARM;

const hasFunction = (pin: number, wanted: number): Expr =>
  binary(peek(GPIO0_CTRL + 8 * pin), "==", wanted);

const ringNow = poke(CORE.ISPR, ALARM_BIT);

/** Espruino's own timer can stop for good on this chip. */
const alarm: Alarm = {
  hook: (handler) =>
    block(
      poke(binary(peek(CORE.VTOR), "+", 4 * (16 + ALARM)), handler),
      poke(TIMER.INTE + ALIAS.SET, ALARM_BIT),
      poke(CORE.ISER, ALARM_BIT),
    ),
  unhook: block(poke(CORE.ICER, ALARM_BIT), poke(TIMER.INTE + ALIAS.CLR, ALARM_BIT)),
  acknowledge: poke(TIMER.INTR, ALARM_BIT),
  // It rings only on a match, which after a miss is 71 minutes away.
  setFor: (count) =>
    block(
      poke(TIMER.ALARM0 + 4 * ALARM, count),
      when(binary(binary(peek(TIMER.RAWL), "-", count), ">=", 0), ringNow),
    ),
  ringNow,
};

function setDuty(pin: number, duty: Expr, isServo: boolean): Block {
  const slice = sliceOf(pin);
  const inHalf = (value: Expr): Expr => (pin & 1 ? shift(value, "<<", 16) : value);
  const half = pin & 1 ? ~0xffff : 0xffff;
  const steps = binary(peek(slice + PWM.TOP), "+", 1);
  const compare = inHalf(shift(binary(duty, "*", steps), ">>>", DUTY_BITS));
  // The other half is another pin's, which an interrupt may clear meanwhile.
  const change = binary(binary(compare, "^", peek(slice + PWM.CC)), "&", half);
  const write = isConstant(duty, 0)
    ? poke(slice + PWM.CC + ALIAS.CLR, half)
    : poke(slice + PWM.CC + ALIAS.XOR, change);
  // A slice that is paused takes it at once, where one that runs waits for the period's end.
  return isServo ? write : block(poke(slice + ALIAS.CLR, 1), write, poke(slice + ALIAS.SET, 1));
}

function sliceOf(pin: number): number {
  return PWM.CH0 + PWM.STRIDE * ((pin >> 1) & 7);
}

export const rp2040Registers: RegistersFor = (_, newWord) => {
  const converter = lazily(() => {
    const command = newWord();
    const body = block(
      poke(ADC.CS, load(command)),
      when(not(soon(bitOf(ADC.CS, ADC_CS.READY_BIT), newWord())), exit(-1)),
      exit(shift(peek(ADC.RESULT), "<<", 2)),
    );
    return { command, convert: routine(body) };
  });

  return {
    countsPerMs: 1000,
    clock: {
      isSetUp: and([
        bitOf(WATCHDOG.TICK, TICK_RUNNING_BIT),
        not(bitOf(TIMER.INTE, ALARM)),
        // The vectors are in RAM.
        binary(shift(peek(CORE.VTOR), ">>>", 28), "==", 2),
      ]),
      use: (slot) => [store(slot, peek(TIMER.RAWL))],
    },
    timer: alarm,
    kickWatchdog: poke(WATCHDOG.LOAD, WATCHDOG_COUNT),
    input: (pin) => ({
      isSetUp: and([hasFunction(pin, FUNCTION.SIO), not(bitOf(SIO.OE, pin))]),
      use: bitOf(SIO.IN, pin),
    }),
    output: (pin) => ({
      isSetUp: and([hasFunction(pin, FUNCTION.SIO), bitOf(SIO.OE, pin)]),
      use: (isHigh) => poke(select(isHigh, SIO.OUT_SET, SIO.OUT_CLR), 1 << pin),
    }),
    line: (pin) => ({
      isSetUp: hasFunction(pin, FUNCTION.SIO),
      use: {
        pullLow: block(poke(SIO.OUT_CLR, 1 << pin), poke(OE_SET, 1 << pin)),
        release: poke(OE_CLR, 1 << pin),
        isHigh: bitOf(SIO.IN, pin),
      },
    }),
    pwm: (pin, isServo) => ({
      isSetUp: and([hasFunction(pin, FUNCTION.PWM), binary(peek(sliceOf(pin)), "==", 1)]),
      use: (duty) => setDuty(pin, duty, isServo),
    }),
    analog(pin) {
      const { command, convert } = converter();
      const start = ADC_CS.EN | ADC_CS.START_ONCE | ((pin - FIRST_ADC_PIN) << ADC_CS.AINSEL_BIT);
      return {
        isSetUp: and([bitOf(ADC.CS, ADC_CS.READY_BIT), not(bitOf(SIO.OE, pin))]),
        use: routine(block(store(command, start), exit(convert))),
      };
    },
  };
};
