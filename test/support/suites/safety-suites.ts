import { beforeAll, describe } from "vitest";
import type { RealKind } from "../board-kinds.js";
import type { EmulatedBoard } from "../boards/index.js";
import { eventModelSuite } from "./event-model.js";
import { interpreterSuite } from "./interpreter-suite.js";
import { noiseSuite } from "./noise-suite.js";
import { flashedRigs, testRobotFolder, type Rig } from "../rig.js";
import { delayedStartSuite, START_AFTER_MS, startingSuite } from "./starting-suite.js";
import { stoppingSuite } from "./stopping-suite.js";

const RANDOM_RUNS = 5;

function rigsFor(kind: RealKind, config = {}): () => Rig<EmulatedBoard> {
  const folder = testRobotFolder(kind);
  let newRig: () => Rig<EmulatedBoard>;
  beforeAll(async () => void (newRig = await flashedRigs(kind, folder, config)));
  return () => newRig();
}

export function stoppingSuiteOn(kind: RealKind): void {
  stoppingSuite(rigsFor(kind));
}

export function noiseSuiteOn(kind: RealKind): void {
  noiseSuite(rigsFor(kind));
}

/** All that docs/safety.md says of starting and stopping. */
export function safetySuites(kind: RealKind): void {
  const newRig = rigsFor(kind);
  stoppingSuite(newRig);
  startingSuite(newRig);
  noiseSuite(newRig);
  interpreterSuite(newRig);

  describe("with a start after a delay", () => {
    const newDelayedRig = rigsFor(kind, { startAfterMs: START_AFTER_MS });
    delayedStartSuite(newDelayedRig);
    eventModelSuite(newDelayedRig, RANDOM_RUNS);
  });
}
