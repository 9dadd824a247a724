import type { Chip } from "./chip.js";

export const nrf52: Chip = {
  pwmSupply: {
    has: "three sets of four PWM pins, and servos need sets of their own",
    // A pin keeps its channel even while it is held at 0 or 1.
    covers: (pwmPins, servos) => Math.ceil(pwmPins / 4) + Math.ceil(servos / 4) <= 3,
  },
  consoleNeedsAdapterAtBoot: true,
};
