import {
  describeOnEach,
  MICROBIT_2V25,
  onBattery,
  PICO,
  PICO_2V25,
  RP2040,
} from "../support/board-kinds.js";
import { noiseSuiteOn, stoppingSuiteOn } from "../support/suites/safety-suites.js";

// The ways of running that the safety tests leave: the cable's other state, and the oldest Espruino.
const KINDS = [onBattery(RP2040), PICO, onBattery(PICO_2V25), onBattery(MICROBIT_2V25)];

describeOnEach(KINDS, "stopping", stoppingSuiteOn);
// Before 2v29 the drivers are JavaScript.
describeOnEach([onBattery(PICO_2V25)], "noise", noiseSuiteOn);
