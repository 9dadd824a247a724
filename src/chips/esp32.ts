import type { Chip } from "./chip.js";

export const esp32: Chip = {
  pwmSupply: {
    has: "PWM for five pins and three servos",
    covers: (pwmPins, servos) => pwmPins <= 5 && servos <= 3,
  },
};
