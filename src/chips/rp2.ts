import { pinNumber, type Chip } from "./chip.js";

export const rp2: Chip = {
  timerOf: (pin) => ({
    timer: `PWM slice ${(pinNumber(pin) >> 1) & 7}`,
    channel: pinNumber(pin) & 1,
  }),
  unreleased: true,

  callDepth: 64,
  // WATCHDOG.REASON.
  watchdogFlag: { register: { ESPR_RP2040_PICO: 0x40058008, RP2350_PICO2: 0x400d8008 }, bit: 0 },
  // IO_BANK0.PROC0_INTE0, by the alias that clears bits.
  edgeMask: { ESPR_RP2040_PICO: 0x40017100, RP2350_PICO2: 0x4002b248 },
};
