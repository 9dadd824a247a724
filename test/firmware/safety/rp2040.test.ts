import { describeOnEach, RP2040 } from "../../support/board-kinds.js";
import { safetySuites } from "../../support/suites/safety-suites.js";

describeOnEach([RP2040], "starting and stopping", safetySuites);
