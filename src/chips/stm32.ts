import { pinNumber, type Chip } from "./chip.js";

export const stm32: Chip = {
  watchClash: (a, b) =>
    pinNumber(a) === pinNumber(b) ? "this chip has one watch for each pin number" : undefined,
  notes: [
    "A pin that takes 5 V does so only with its pulls off. Keep the button, and any input with a `pull`, to 3.3 V.",
  ],
};
