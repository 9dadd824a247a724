import type { Chip } from "./chip.js";

export const nrf52: Chip = {
  pwmSupply: {
    has: "three sets of four PWM pins, and servos need sets of their own",
    covers: (pwmPins, servos) => Math.ceil(pwmPins / 4) + Math.ceil(servos / 4) <= 3,
  },
};
