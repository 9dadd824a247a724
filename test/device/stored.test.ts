import { describe } from "vitest";
import { FAKE } from "../support/board-kinds.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";
import { storedSuite } from "../support/suites/stored-suite.js";

const newRig = await flashedRigs(FAKE, testRobotFolder());

describe("stored variables, on a fake Espruino", () => storedSuite(newRig));
