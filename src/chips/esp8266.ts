import type { Chip } from "./chip.js";

/** D15 is left out: the chip boots only with it low, so a board has a resistor there. */
const WITHOUT_PULL_DOWNS = "D0 D1 D2 D3 D4 D5 D12 D13 D14";

export const esp8266: Chip = {
  pwmSupply: {
    has: "software PWM for seven pins",
    // Each takes two of the timer's 16 places, of which one is always empty.
    covers: (pwmPins, servos) => pwmPins + servos <= 7,
  },
  pinFaults: [
    {
      pins: WITHOUT_PULL_DOWNS,
      pulls: ["down"],
      refuses: ["button"],
      reason: "has no pull-down, so the robot could start by itself",
      cure: 'wire the button to ground and leave out `pressed: "high"`',
    },
    {
      pins: WITHOUT_PULL_DOWNS,
      pulls: ["down"],
      refuses: ["digital-input"],
      reason: "has no pull-down",
      cure: "fit a resistor and leave out `pull`",
    },
    {
      pins: "D15",
      pulls: ["down"],
      warns: ["button", "digital-input"],
      reason: "has no pull-down but the resistor that most boards fit there",
    },
    {
      pins: "D16",
      pulls: ["up", "down"],
      refuses: ["digital-input"],
      reason: "Espruino cannot pull up or down",
      cure: "fit a resistor and leave out `pull`",
    },
    // A servo output's pulses never need to end.
    {
      pins: "D16",
      refuses: ["motor", "pwm-output"],
      reason: "keeps its PWM going when it is told to stop",
    },
    {
      refuses: ["buzzer"],
      reason: "has only software PWM, where a tone would take its time from the motors' pulses",
    },
    { pins: "A0", refuses: ["digital-input", "i2c"], reason: "is analogue only" },
  ],
  warnings: [
    "The ESP8266 probably lacks the stack to run Espalier. It has about 5.3 KB and no guard, so it may crash with no message. Prefer another board.",
  ],

  callDepth: 6,
  opensTelnet: true,
  lacksPullDowns: true,
};
