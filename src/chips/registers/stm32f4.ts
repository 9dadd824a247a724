import { and, binary, block, constant, exit, increase, load, not } from "../../ir/build.js";
import { routine, select, shift, store, when } from "../../ir/build.js";
import { peek, poke } from "../../ir/machine.js";
import type { Block, Expr } from "../../ir/types.js";
import { bitOf, DUTY_BITS, holds, lazily, soon, type RegistersFor } from "./registers.js";

/* The names are those of ST's stm32f4xx.h. Pins are numbered 16 to a port. */

const GPIO = { A: 0x40020000, STRIDE: 0x400, MODER: 0, IDR: 0x10, BSRR: 0x18, AFR: 0x20 };
const TIM = { CR1: 0, CCER: 0x20, ARR: 0x2c, CCR1: 0x34 };
const ADC = { SR: 0x40012000, CR2: 0x40012008, SQR3: 0x40012034, DR: 0x4001204c };
const SYSTICK = { CTRL: 0xe000e010, LOAD: 0xe000e014, VAL: 0xe000e018 };
const IWDG_KR = 0x40003000;

const MODE = { INPUT: 0, OUTPUT: 1, ALTERNATE: 2, ANALOG: 3 };
const ADC_CR2 = { ADON: 1, ALIGN_LEFT: 1 << 11, SWSTART: 1 << 30 };
const EOC_BIT = 1;
/** On, and counting the processor's own cycles. */
const SYSTICK_RUNS = 0b101;
const SYSTICK_RELOAD = 0xfffffe;
const KEY_RELOAD = 0xaaaa;

/** For each channel in turn, the pins that Espruino puts on it. */
const TIMERS = [
  { address: 0x40010000, alternate: 1, channels: ["A8 B13", "B14", "A10 B15"] },
  { address: 0x40000000, alternate: 1, channels: ["A0 A5", "A1 B3", "B10", "A3"] },
  { address: 0x40000400, alternate: 2, channels: ["A6 B4", "A7 B5", "B0", "B1"] },
  { address: 0x40000800, alternate: 2, channels: ["B6", "B7", "B8", "B9"] },
  { address: 0x40014000, alternate: 3, channels: ["A2"] },
];

const portOf = (pin: number): number => GPIO.A + GPIO.STRIDE * (pin >> 4);

function hasMode(pin: number, mode: number): Expr {
  const place = 2 * (pin & 15);
  return holds(portOf(pin) + GPIO.MODER, 3 << place, mode << place);
}

function timerOf(pin: number) {
  const name = `${"ABC"[pin >> 4]}${pin & 15}`;
  return TIMERS.map(({ channels, ...timer }) => ({
    ...timer,
    channel: channels.findIndex((pins) => pins.split(" ").includes(name)),
  })).find(({ channel }) => channel >= 0);
}

export const stm32f4Registers: RegistersFor = ({ megahertz }, newWord) => {
  // SysTick has 24 bits, and wraps in a fifth of a second. This word is a recent count of 32.
  const [recent, scratch] = [newWord(), newWord()];
  const readClock = (slot: number): Block => {
    const since = binary(binary(0, "-", peek(SYSTICK.VAL)), "-", load(slot));
    return [store(slot, load(recent)), increase(slot, shift(shift(since, "<<", 8), ">>>", 8))];
  };

  const converter = lazily(() => {
    const body = block(
      poke(ADC.SR, 0),
      poke(ADC.CR2, binary(peek(ADC.CR2), "|", ADC_CR2.SWSTART)),
      when(not(soon(bitOf(ADC.SR, EOC_BIT), newWord())), exit(-1)),
      exit(shift(peek(ADC.DR), ">>>", 2)),
    );
    return routine(body);
  });

  return {
    countsPerMs: 1000 * megahertz,
    clock: {
      isSetUp: and([
        holds(SYSTICK.CTRL, SYSTICK_RUNS, SYSTICK_RUNS),
        binary(peek(SYSTICK.LOAD), "==", SYSTICK_RELOAD),
      ]),
      use: readClock,
    },
    timer: { keepTime: block(readClock(scratch), store(recent, load(scratch))) },
    kickWatchdog: poke(IWDG_KR, KEY_RELOAD),
    input: (pin) => ({
      isSetUp: hasMode(pin, MODE.INPUT),
      use: bitOf(portOf(pin) + GPIO.IDR, pin & 15),
    }),
    output: (pin) => ({
      isSetUp: hasMode(pin, MODE.OUTPUT),
      use: (isHigh) =>
        poke(portOf(pin) + GPIO.BSRR, select(isHigh, 1 << (pin & 15), 0x10000 << (pin & 15))),
    }),
    line(pin) {
      const [modes, place] = [portOf(pin) + GPIO.MODER, 2 * (pin & 15)];
      return {
        isSetUp: hasMode(pin, MODE.INPUT),
        use: {
          pullLow: block(
            poke(portOf(pin) + GPIO.BSRR, 0x10000 << (pin & 15)),
            poke(modes, binary(peek(modes), "|", MODE.OUTPUT << place)),
          ),
          release: poke(modes, binary(peek(modes), "&", ~(3 << place))),
          isHigh: bitOf(portOf(pin) + GPIO.IDR, pin & 15),
        },
      };
    },
    pwm(pin) {
      const timer = timerOf(pin);
      if (!timer) return { isSetUp: constant(0), use: () => [] };
      const { address, alternate, channel } = timer;
      const place = 4 * (pin & 7);
      return {
        isSetUp: and([
          hasMode(pin, MODE.ALTERNATE),
          holds(portOf(pin) + GPIO.AFR + (pin & 8) / 2, 15 << place, alternate << place),
          bitOf(address + TIM.CR1, 0),
          // The channel's own output is on, or its complementary one.
          binary(peek(address + TIM.CCER), "&", 0b101 << (4 * channel)),
        ]),
        use: (duty) =>
          poke(
            address + TIM.CCR1 + 4 * channel,
            shift(binary(duty, "*", peek(address + TIM.ARR)), ">>>", DUTY_BITS),
          ),
      };
    },
    analog(pin) {
      const wanted = ADC_CR2.ADON | ADC_CR2.ALIGN_LEFT;
      // Port A has channels 0 to 7, and B0 and B1 are 8 and 9.
      const channel = pin < 16 ? pin : pin - 8;
      return {
        isSetUp: and([hasMode(pin, MODE.ANALOG), holds(ADC.CR2, wanted, wanted)]),
        use: routine(block(poke(ADC.SQR3, channel), exit(converter()))),
      };
    },
  };
};
