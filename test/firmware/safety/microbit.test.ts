import { describeOnEach, MICROBIT } from "../../support/board-kinds.js";
import { safetySuites } from "../../support/suites/safety-suites.js";

describeOnEach([MICROBIT], "starting and stopping", safetySuites);
