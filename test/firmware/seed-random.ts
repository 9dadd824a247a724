import { beforeEach } from "vitest";
import { textChecksum } from "../../src/base/checksum.js";
import { Random } from "../../src/world/random.js";

/** The host's request ids start at random, and a board's timing follows their checksums' lengths. */
let random = new Random(0);
Math.random = () => random.next();

// One seed for all would repeat an id on a board that tests share, which would ignore the request.
beforeEach(({ task }) => {
  random = new Random(textChecksum(task.fullTestName));
});
