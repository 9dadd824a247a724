import { field } from "../cortex-m/bus.js";
import { NrfPeripheral } from "./peripheral.js";

const EVENTS_IN = 0x100;
const EVENTS_PORT = 0x17c;
const CONFIG = 0x510;

const CHANNELS = 8;
const MODE_EVENT = 1;
const POLARITY = { rising: 1, falling: 2 };

/** Events from pins: an edge on one of eight, or any pin at the level that it senses. */
export class Gpiote extends NrfPeripheral {
  edge(pin: number, high: boolean): void {
    for (let channel = 0; channel < CHANNELS; channel++) {
      const config = this.stored(CONFIG + 4 * channel);
      const listens = field(config, 0, 2) === MODE_EVENT && field(config, 8, 6) === pin;
      const wanted = field(config, 16, 2) & POLARITY[high ? "rising" : "falling"];
      if (listens && wanted) this.raise(EVENTS_IN + 4 * channel);
    }
  }

  detect(): void {
    this.raise(EVENTS_PORT);
  }

  protected task(): void {
    throw new Error("Emulator: GPIOTE's tasks are not modelled");
  }
}
