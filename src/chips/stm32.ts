import { pinNumber, type Chip } from "./chip.js";

export const stm32: Chip = {
  watchClash: (a, b) =>
    pinNumber(a) === pinNumber(b) ? "this chip has one watch for each pin number" : undefined,
  notes: [
    "A pin that takes 5 V does so only with its pulls off. Keep the button, and any input with a `pull`, to 3.3 V.",
  ],

  callDepth: 10,
  // RCC_CSR, which lies elsewhere on the F1 than on the F4.
  watchdogFlag: {
    register: { PICO_R1_3: 0x40023874, ESPRUINOWIFI: 0x40023874, ESPRUINOBOARD: 0x40021024 },
    bit: 29,
  },
  // TIM5, which Espruino gives the same priority as the pins.
  timerBeforePins: [{ interrupt: 50, priority: 6 << 4 }],
  // OTG_FS_DSTS, on the F4.
  missesUsbHost: { frameAt: 0x50000808 },
  // From 2v29, with USB out, an edge that wakes it early makes it miss the next wake-up by up to
  // 200 ms. A12 belongs to USB, so writing to it does nothing.
  oversleeps: { idlePin: "A12", wakeMs: 2 },
};
