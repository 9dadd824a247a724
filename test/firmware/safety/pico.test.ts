import { describeOnEach, onBattery, PICO } from "../../support/board-kinds.js";
import { safetySuites } from "../../support/suites/safety-suites.js";

describeOnEach([onBattery(PICO)], "starting and stopping", safetySuites);
