import { pinNumber, type Chip } from "./chip.js";

export const rp2: Chip = {
  timerOf: (pin) => ({
    timer: `PWM slice ${(pinNumber(pin) >> 1) & 7}`,
    channel: pinNumber(pin) & 1,
  }),
  unreleased: true,
};
