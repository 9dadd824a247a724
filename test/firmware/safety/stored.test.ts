import { beforeAll } from "vitest";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import { flashedRigs, testRobotFolder, type Rig } from "../../support/rig.js";
import { rulesSuite } from "../../support/suites/rules-suite.js";
import { storedSuite } from "../../support/suites/stored-suite.js";

describeOnEach(
  [RP2040, onBattery(PICO), MICROBIT],
  "stored variables, rules and ranges",
  (kind) => {
    const folder = testRobotFolder(kind);
    let newRig: (flash?: unknown) => Rig;
    beforeAll(async () => void (newRig = await flashedRigs(kind, folder)));
    storedSuite((flash) => newRig(flash));
    rulesSuite(() => newRig());
  },
);
