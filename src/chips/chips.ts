import type { Chip, Family } from "./chip.js";
import { esp32 } from "./esp32.js";
import { esp8266 } from "./esp8266.js";
import { nrf52 } from "./nrf52.js";
import { rp2 } from "./rp2.js";
import { stm32 } from "./stm32.js";

const CHIPS: Record<Family, Chip> = { stm32, nrf52, rp2, esp32, esp8266 };

export function chipOf({ family }: { family: Family }): Chip {
  return CHIPS[family];
}
