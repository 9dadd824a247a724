import { field } from "../cortex-m/bus.js";
import { NrfPeripheral } from "./peripheral.js";

const TASKS_START = 0x000;
const TASKS_SAMPLE = 0x004;
const TASKS_STOP = 0x008;
const TASKS_CALIBRATEOFFSET = 0x00c;
const EVENTS_STARTED = 0x100;
const EVENTS_END = 0x104;
const EVENTS_DONE = 0x108;
const EVENTS_RESULTDONE = 0x10c;
const EVENTS_CALIBRATEDONE = 0x110;
const EVENTS_STOPPED = 0x114;
const CH0_PSELP = 0x510;
const CH0_CONFIG = 0x518;
const RESOLUTION = 0x5f0;
const RESULT_PTR = 0x62c;

const EVENTS_OF_TASK: Record<number, number[]> = {
  [TASKS_START]: [EVENTS_STARTED],
  [TASKS_SAMPLE]: [EVENTS_DONE, EVENTS_RESULTDONE, EVENTS_END],
  [TASKS_STOP]: [EVENTS_STOPPED],
  [TASKS_CALIBRATEOFFSET]: [EVENTS_CALIBRATEDONE],
};
/** AIN0 to AIN7, which PSELP counts from 1. The next choice is the supply. */
const INPUT_PINS = [2, 3, 4, 5, 28, 29, 30, 31];
const GAINS = [1 / 6, 1 / 5, 1 / 4, 1 / 3, 1 / 2, 1, 2, 4];
/** As shares of a 3.3 V supply. */
const REFERENCES = [0.6 / 3.3, 1 / 4];

/** Converts channel 0, at once and with no noise. */
export class Saadc extends NrfPeripheral {
  protected task(offset: number): void {
    if (offset === TASKS_SAMPLE) {
      this.chip.memoryAt(this.stored(RESULT_PTR)).writeInt16LE(this.sample());
    }
    EVENTS_OF_TASK[offset]?.forEach((event) => this.raise(event));
  }

  private sample(): number {
    const input = this.stored(CH0_PSELP) - 1;
    const voltage =
      input < INPUT_PINS.length ? this.chip.surroundings.voltage(INPUT_PINS[input]) : 1;
    const config = this.stored(CH0_CONFIG);
    const steps = 2 ** (8 + 2 * field(this.stored(RESOLUTION), 0, 2));
    const share = (voltage * GAINS[field(config, 8, 3)]) / REFERENCES[field(config, 12, 1)];
    return Math.max(0, Math.min(steps - 1, Math.round(share * steps)));
  }
}
