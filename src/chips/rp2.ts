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
  // IO_IRQ_BANK0, which fires for ever for a pin that Espruino has forgotten but not yet masked.
  watchInterrupt: { ESPR_RP2040_PICO: 13, RP2350_PICO2: 21 },
};
