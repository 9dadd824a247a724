import type { Chip } from "./chip.js";

export const esp8266: Chip = {
  pwmSupply: {
    has: "software PWM for seven pins",
    // Each takes two of the timer's 16 places, and a sonar's trigger needs the last two.
    covers: (pwmPins, servos) => pwmPins + servos <= 7,
  },
};
