import { expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { RUNNING } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { RANDOM_ROBOT, randomChannels } from "../support/random-tree.js";
import { rig } from "../support/tree-rig.js";
import { xml } from "../xml/support.js";

const leaves = {
  Cruise: { drives: true, tick: ({ drive }) => (drive(60, 60), RUNNING) },
  Cliff: { test: () => false },
};
const channels = randomChannels({ switches: ["go"] });
const shape = { ...RANDOM_ROBOT, ...channels, leaves: new Map(Object.entries(leaves)) };
const GO = "Drive (left <- 60, right <- 60)";
const STEP = "Drive (left <- 60, right <- 60, ms <- 100)";
const LONG = "Drive (left <- 60, right <- 60, ms <- 10s)";
const spin = (way) => `Drive (left <- ${way} * 40, right <- -${way} * 40) until bumper`;
const WHILE_GO = `ReactiveSequence { go  ${GO} }`;
const BRAKE = "Sequence { front < 100  Stop }";

function warnings(source) {
  const isXml = source.startsWith("<");
  const text = isXml ? xml(source) : `tree main = ${source}`;
  const { diagnostics } = checkFile(disk, isXml ? "t.xml" : "t.btc", shape, { text });
  return diagnostics.map(({ code, message }) => `${code} ${message}`);
}

test.each([
  `Fallback { ${BRAKE}  ${WHILE_GO} }`,
  `Fallback { ${BRAKE}  ${GO} until bumper }`,
  `Fallback { ${BRAKE}  while (go) { ${STEP} } }`,
  `Fallback { ${BRAKE}  Parallel { go  ${GO} } }`,
  `Fallback { ${BRAKE}  WhileDoElse { go  ${GO}  Stop } }`,
  `Fallback { ${BRAKE}  WaitUntil { Sequence { ${STEP}  bumper } } }`,
  `Fallback { ${BRAKE}  KeepRunningUntilFailure { Sequence { go  ${STEP} } } }`,
  `Fallback { ${BRAKE}  RepeatUntilFailure (num_cycles <- -1) { Sequence { go  ${STEP} } } }`,
  `Fallback { ${BRAKE}  TriggeredSequence { go  ${GO} } }`,
  `Fallback { ${BRAKE}  Cruise }`,
  `Fallback { ${BRAKE}  ${LONG} }`,
  `Fallback { ${BRAKE}  Drive (left <- 60, right <- 60, ms <- 2 * leg) }\nparam leg = 2s`,
  `Fallback { ${BRAKE}  Timeout (ms <- 3min) { ${GO} } }`,
  `Fallback { ${BRAKE}  ${GO} until now > 3min }`,
  `Fallback { ${BRAKE}  Parallel (success <- 1) { Wait (ms <- 1min)  ${GO} } }`,
  `Fallback { ${BRAKE}  Repeat (n <- 1000) { ${STEP} } }`,
  `Fallback { ${BRAKE}  while (n < 4) { ${GO} until bumper  n += 1 } }`,
  `Fallback { Sequence { mode == 0  front < 100  Stop }  ${WHILE_GO} }\nparam mode = 0`,
  `Sequence { front > 100  ${LONG} }`,
  `Sequence { if (front < 100) { v = 0 } else { v = 60 }  Drive (left <- v, right <- v) until bumper }`,
  `if (front < 100) { ${spin(1)} } else { ${WHILE_GO} }`,
  `Fallback { ${BRAKE}  ReactiveSequence { now >= 0 && go  ${GO} } }`,
  `Fallback { ${BRAKE}  ${GO} until !(now - 1s > -5s) }`,
  `Fallback { ${BRAKE}  ReactiveSequence { go  Drive (left <- front, right <- 60) } }`,
  `Fallback { ReactiveFallback { ${BRAKE} }  ${WHILE_GO} }`,
  `Fallback { WhileDoElse { front < 100  Stop }  ${WHILE_GO} }`,
  `${BRAKE} || ${WHILE_GO}`,
  `ReactiveFallback { ${WHILE_GO}  ${BRAKE} }`,
  `Sequence { front > 100  lamp = true  ${WHILE_GO} }`,
  `Sequence { !(front < 100)  Cruise }`,
  `Sequence { room = front  ${GO} until room < 100 }`,
  `Sequence { if (front < 100) { Stop }  ${WHILE_GO} }`,
  `TriggeredSequence { go  100 < front  ${GO} }`,
  `if (front < 100) { Stop } else { ${WHILE_GO} }`,
  `if (front > 100) { ${WHILE_GO} }`,
  `Parallel (synchronise <- true) { front > 100  ${GO} }`,
  `Parallel { Sequence { front > 100  lamp = true }  ${GO} }`,
  `T (room <- front)\ntree T(in room) = Fallback { Sequence { room < 100  Stop }  ${WHILE_GO} }`,
  `ReactiveSequence { near = front < 100  Fallback { Sequence { near  Stop }  ${WHILE_GO} } }`,
  '<Parallel><ScriptCondition code="front > 100"/><Drive left="60" right="60"/></Parallel>',
  '<Precondition if="front > 100"><Drive left="60" right="60" _while="go"/></Precondition>',
])("%j drives on into a wall, and is warned of", (source) => {
  const { tick, sweep, wheels } = rig("js", source.startsWith("<") ? xml(source) : source, {
    ...channels,
    leaves,
  });
  tick({ go: true, front: 500 });
  const speeds = Array.from({ length: 50 }, () => (sweep("front", [60]), wheels()));
  expect(new Set(speeds.flat())).toEqual(new Set([60]));
  expect(warnings(source)).toEqual([
    expect.stringMatching(
      /^unread-guard `.*(?:front|room|near).*` is not looked at .* `(?:Drive|Cruise)` on line/,
    ),
  ]);
});

test.each([
  [`Fallback { Sequence { Cliff  Stop }  ${WHILE_GO} }`, "Cliff"],
  [`Sequence { !Cliff  ${WHILE_GO} }`, "Cliff"],
  [`Sequence { !bumper  ${WHILE_GO} }`, "!bumper"],
  [`Sequence { bumper == false  ${WHILE_GO} }`, "bumper == false"],
  [`Fallback { front < 9 || bumper  ${GO} until front < 9 }`, "front < 9 || bumper"],
  [`Fallback { parked  ${WHILE_GO} }\nparam parked = false`, "parked"],
])("%j is warned of", (source, guard) => {
  expect(warnings(source)).toEqual([expect.stringContaining(`unread-guard \`${guard}\``)]);
});

test("a guard gets one warning, however many reasons there are", () => {
  const source = `Fallback { ReactiveFallback { ${WHILE_GO}  ${BRAKE} }  ${WHILE_GO} }`;
  expect(warnings(source).filter((each) => each.includes("`front < 100`"))).toHaveLength(1);
  expect(warnings(`Fallback { ${BRAKE}  ${GO} }`)).toEqual([
    expect.stringMatching(/^guard-cannot-interrupt/),
  ]);
});

test.each([
  `ReactiveFallback { ${BRAKE}  ${WHILE_GO} }`,
  `Fallback { ${BRAKE}  ${GO} until front < 100 }`,
  `Fallback { ${BRAKE}  while (go) { front > 100  ${STEP} } }`,
  `Fallback { ${BRAKE}  ReactiveSequence { go  ${STEP} } }`,
  `Fallback { ${BRAKE}  Timeout (ms <- 1s) { ${WHILE_GO} } }`,
  `Fallback { ${BRAKE}  Parallel (success <- 1) { Wait (ms <- 1s)  ${GO} } }`,
  `Fallback { ${BRAKE}  Sequence { since = now  ${GO} until now - since > 1s } }`,
  `Fallback { ${BRAKE}  ReactiveSequence { now < 3s && go  ${GO} } }`,
  `Fallback { ${BRAKE}  ReactiveSequence { now % 2s > 1s  ${GO} } }`,
  `Fallback { ${BRAKE}  ReactiveSequence { room = front - 100  room > 0  ${GO} } }`,
  `Fallback { ${BRAKE}  while (n < 4) { ${STEP}  n += 1 } }`,
  `Fallback { ${BRAKE}  ReactiveSequence { go  Drive (left <- 0, right <- 0) } }`,
  `Fallback { Sequence { mode == 1  Stop }  Sequence { ${GO} until bumper  mode = 1 } }`,
  `Fallback { Cliff  Cruise }`,
  `Fallback { ${BRAKE}  Repeat (n <- 30) { ${STEP} } }`,
  `Fallback { ${BRAKE}  Count (ticks -> n) { ${GO} } until n > 50 }`,
  `Fallback { ${BRAKE}  ReactiveSequence { n += 1  ${GO} } until n > 50 }`,
  `if (front > 300) { ${spin(1)} } else { ${spin("(-1)")} }`,
  `Sequence { if (front > 300) { way = 1 } else { way = -1 }  ${spin("way")} }`,
  `ReactiveSequence { room = front  ${GO} until room < 100 }`,
  `Parallel { Forever { room = front }  ${GO} until room < 100 }`,
  `Sequence { start = front  ${GO} until front < start - 100 }`,
  `Sequence { wide = front > 900  ReactiveSequence { wide  ${GO} until bumper } }`,
  `Sequence { bumper  ${GO} until front > 300 }`,
  `Sequence { front < 100  ${GO} until bumper }`,
  `Sequence { front > 100  ${STEP}  ${GO} until bumper }`,
  `Sequence { OneShot { front > 100 }  ${WHILE_GO} }`,
  `Sequence { ${GO} until front > 100  ${GO} until bumper }`,
  `ReactiveFallback { Sequence { bumper  ${GO} until !go }  Sequence { front > 100  ${STEP} } }`,
  `Parallel { front > 100  ${GO} }`,
])("%j is clean", (source) => {
  expect(warnings(source)).toEqual([]);
});
