import { parseArgs } from "node:util";
import { linuxEspruinoMissing, rp2040Missing } from "../test/support/firmware-files.js";
import { boxCosts, histories, monitorLateness } from "./black-box.js";
import { deviceCosts } from "./devices.js";
import { floors } from "./floor.js";
import { checkTime, compileGrowth, deskTimes } from "./host.js";
import { inputDelays } from "./input-delay.js";
import { lapTimes, randomStarts } from "./laps.js";
import { lineFollower } from "./line-follower.js";
import type { Measure } from "./measure.js";
import { fastEncoders, slippingSquares, squares } from "./moves.js";
import { pingCosts } from "./ping.js";
import { largeProofs, proofTimes, ruleCosts } from "./proofs.js";
import { cpuShare, reactionTimes, uploadTime } from "./reaction.js";
import { firmwareMemory, linuxMemory } from "./memory.js";
import { sizes } from "./size.js";
import { guardSpeeds, leafCosts, realTrees } from "./speed.js";
import { studioFigures } from "./studio/page.js";
import { typingTimes } from "./studio/typing.js";

const GROUPS: Record<string, () => AsyncGenerator<Measure>> = {
  check: checkTime,
  compile: compileGrowth,
  desk: deskTimes,
  typing: typingTimes,
  studio: studioFigures,
  floor: floors,
  follower: lineFollower,
  history: histories,
  monitor: monitorLateness,
  box: boxCosts,
  laps: lapTimes,
  starts: randomStarts,
  square: squares,
  slip: slippingSquares,
  encoders: fastEncoders,
  ping: pingCosts,
  devices: deviceCosts,
  guards: guardSpeeds,
  leaves: leafCosts,
  trees: realTrees,
  cpu: cpuShare,
  reaction: reactionTimes,
  input: inputDelays,
  upload: uploadTime,
  rules: ruleCosts,
  proofs: proofTimes,
  "large-proofs": largeProofs,
  size: sizes,
  memory: firmwareMemory,
  linux: linuxMemory,
};

const { values, positionals } = parseArgs({
  options: { json: { type: "boolean" } },
  allowPositionals: true,
});

function refuse(reason: string): never {
  console.error(reason);
  process.exit(1);
}

if (positionals.some((group) => !Object.hasOwn(GROUPS, group))) {
  refuse(`Usage: npm run bench -- [--json] [${Object.keys(GROUPS).join("|")}]...`);
}
const missing = rp2040Missing ?? linuxEspruinoMissing;
if (missing) refuse(`The benchmark needs real Espruino: ${missing}.`);

const measures: Measure[] = [];
for (const group of positionals.length ? positionals : Object.keys(GROUPS)) {
  for await (const measure of GROUPS[group]()) {
    const { name, value, target, met } = measure;
    const verdict = target ? `  [${target}: ${met ? "met" : "NOT MET"}]` : "";
    if (!values.json) console.log(`${value.toLocaleString("en").padStart(12)}  ${name}${verdict}`);
    measures.push(measure);
  }
}
if (values.json) console.log(JSON.stringify(measures, undefined, 2));
