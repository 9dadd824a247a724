import type { Chip } from "./chip.js";

const WITHOUT_PULLS = "D34 D35 D36 D37 D38 D39";

export const esp32: Chip = {
  pwmSupply: {
    has: "PWM for five pins and three servos or buzzers",
    covers: (pwmPins, servos, buzzers) => pwmPins <= 5 && servos + buzzers <= 3,
  },
  pinFaults: [
    {
      pins: WITHOUT_PULLS,
      refuses: ["button"],
      reason: "has no pull-up or pull-down, so noise could start the robot",
    },
    {
      pins: WITHOUT_PULLS,
      pulls: ["up", "down"],
      refuses: ["digital-input"],
      reason: "has no pull-up or pull-down",
      cure: "fit a resistor and leave out `pull`",
    },
    {
      pulls: ["down"],
      refuses: ["button"],
      reason: "Espruino pulls up once it is watched, so the button would always read as pressed",
      cure: 'wire the button to ground and leave out `pressed: "high"`',
    },
  ],

  callDepth: 24,
  opensTelnet: true,
};
