import { pinNumber, type Chip } from "./chip.js";

export const stm32: Chip = {
  watchClash: (a, b) =>
    pinNumber(a) === pinNumber(b) ? "this chip has one watch for each pin number" : undefined,
};
