import { describe } from "vitest";
import { FAKE } from "../support/board-kinds.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";
import { rulesSuite } from "../support/suites/rules-suite.js";

const newRig = await flashedRigs(FAKE, testRobotFolder());

describe("rules, on a fake Espruino", () => rulesSuite(newRig));
