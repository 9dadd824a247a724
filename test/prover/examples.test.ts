import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileFile } from "../../src/compiler/compile.js";
import { disk } from "../../src/node/disk.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject } from "../../src/node/project.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import { proofsOf } from "./support.js";

const FORGETFUL = ["tree main = ReactiveFallback", "tree main = Fallback"];

/** A mistake for each, as what to replace and with what. */
const EXAMPLES = {
  avoider: [
    "right <- -50, ms <- 600)",
    "right <- -50, ms <- 600)\nDrive (left <- 20, right <- 20, ms <- 200)",
  ],
  home: ["Drive (left <- 0, right <- 0)", "FollowLine (speed <- 10)"],
  "line-follower": [
    "FollowLine (speed <- speed)",
    "Fallback { Timeout (ms <- 5s) { FollowLine } Drive (left <- 9, right <- 9) }",
  ],
  patrol: ["        }\n        lamp = false", "        }\n        horn = false"],
  "pid-follower": ["follow: ReactiveSequence", "follow: Sequence"],
  square: ["side:", "Drive (left <- 30, right <- 30, ms <- 200)\nside:"],
  sumo: ["edgeLeft || edgeRight\n", "edgeLeft && edgeRight\n"],
  "wall-follower": ["in 10cm..1m", "in 2cm..1m"],
};

const STARTERS = [
  [["--board", "pico"], FORGETFUL],
  [["--board", "esp8266"], FORGETFUL],
  [["--kit", "car"], FORGETFUL],
  [
    ["--kit", "maqueen"],
    ["in 10cm..2m", "in 5cm..2m"],
  ],
  [["--kit", "xrp"], FORGETFUL],
];

async function expectProvedUntil(file, [right, wrong]) {
  const { shape } = await loadProject({ from: file });
  const resultsOf = async (text) =>
    (await proofsOf(compileFile(disk, file, shape, { text }))).map(({ result }) => result);
  const text = readFileSync(file, "utf8");
  expect(new Set(await resultsOf(text))).toEqual(new Set(["proved"]));
  expect(await resultsOf(text.replace(right, wrong))).toContain("broken");
}

test.each(readdirSync(packagePath("trees")).filter((name) => name !== "rooms"))(
  "the rules of %s are proved, and catch a mistake",
  (name) => expectProvedUntil(packagePath("trees", name, "main.btc"), EXAMPLES[name]),
);

test.each(STARTERS)("so is the rule that init %j writes", async (options, mistake) => {
  const cwd = folderWith();
  await espalier(["init", ".", ...options], { cwd });
  await expectProvedUntil(join(cwd, "trees/main.btc"), mistake);
});
