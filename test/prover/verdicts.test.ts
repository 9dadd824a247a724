import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Player } from "../../src/desk/recording/player.js";
import { parseRecording } from "../../src/desk/recording/parse.js";
import { bool, int, SUCCESS, symbol } from "../../src/index.js";
import { placeChannels } from "../../src/compiler/channels.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { compile, proofsOf } from "./support.js";

const tick = () => SUCCESS;
const leaves = new Map(
  Object.entries({
    Act: { tick },
    Steer: { drives: true, tick },
    Read: { outputs: { n: int(), on: bool(), word: symbol() }, tick },
    Tidy: { outputs: { n: int() }, tick, end: tick },
  }),
);
const ROBOT = { ...RANDOM_ROBOT, leaves };

const CRASH = "never crash: front < 100 && motors.left + motors.right > 0";
const GO = "Drive (left <- 60, right <- 60)";
const BACK = "Drive (left <- -50, right <- -50, ms <- 300)";
const guarded = (limit, root = "ReactiveFallback") =>
  `${root} { Sequence { front < ${limit}  ${BACK} } ${GO} }`;

/** Every run that breaks a rule must break it again when it is read from its file and replayed. */
async function proofOf(declarations, tree, { seconds = 60, ...shape } = {}) {
  const compiled = compile(`${declarations}\ntree main = ${tree}\n`, { ...ROBOT, ...shape });
  const [proof] = await proofsOf(compiled, seconds);
  if (proof.recording) {
    const lines = [proof.recording.header, ...proof.recording.ticks].map((line) =>
      JSON.stringify(line),
    );
    const { header, ticks } = parseRecording("run.jsonl", lines.join("\n"));
    const player = new Player(compiled, header);
    expect(ticks.flatMap((each) => player.play(each).difference ?? [])).toEqual([]);
    expect(player.run.rules.breaches.map(({ rule }) => rule.name)).toContain(proof.rule);
  }
  return proof;
}

const told = ({ story }) => story.map(({ ms, text }) => `${ms} ${text}`).join("\n");

/** The slowest takes seconds. The limit is only there to end a search that is lost, even on a busy machine. */
const PATIENT = { seconds: 280 };

describe("each of these is proved, and is broken by one small change", { timeout: 600_000 }, () => {
  test.each([
    ["a guard that can interrupt", [CRASH, guarded(100)], [CRASH, guarded(100, "Fallback")]],
    ["a limit, to the millimetre", [CRASH, guarded(100)], [CRASH, guarded(99)]],
    [
      "an escape that does not end forwards",
      [CRASH, guarded(200)],
      [CRASH, guarded(200).replace(BACK, `${BACK}\nDrive (left <- 20, right <- 20, ms <- 100)`)],
    ],
    [
      "an interlock that does not look at the last tick's motors",
      [CRASH, `Parallel { ${GO} Forever { Sequence { front < 100  Stop } } }`],
      [CRASH, `Parallel { ${GO} Forever { Sequence { front < 100 && motors.left > 0  Stop } } }`],
    ],
    [
      "a param's whole range",
      [`param near = 200 in 100..400\n${CRASH}`, guarded("near")],
      [`param near = 200 in 99..400\n${CRASH}`, guarded("near")],
    ],
    [
      "a param that is tuned as the tree runs",
      ["param p = 1\nalways same: copy == p", `Sequence { copy = p  ${GO} }`],
      ["param p = 1 in 1..2\nalways same: copy == p", `Sequence { copy = p  ${GO} }`],
    ],
    [
      "a stored variable, which may hold anything",
      [`stored var near = 200\n${CRASH}`, guarded("max(near, 100)")],
      [`stored var near = 200\n${CRASH}`, guarded("near")],
    ],
    ["an assumption", [`assume front > 99\n${CRASH}`, GO], [`assume front > 98\n${CRASH}`, GO]],
    ["a reading's range", ["never far: front > 2000", GO], ["never far: front > 1999", GO]],
    [
      "a sensor that dies",
      ["never blind: front.dead && motors.left > 0", `ReactiveSequence { !front.dead ${GO} }`],
      ["never blind: front.dead && motors.left > 0", `Sequence { !front.dead ${GO} }`],
    ],
    [
      "whatever a leaf asks for",
      [CRASH, "ReactiveSequence { front > 99  Steer }"],
      [CRASH, "Steer"],
    ],
    [
      "whatever a leaf writes",
      ["never odd: m == 123456", "Sequence { Read  m = min(n, 123455) }"],
      ["never odd: m == 123456", "Sequence { Read  m = n }"],
    ],
    [
      "a text that only a leaf knows",
      ['never other: word != "" && word != "a"', 'word = "a"'],
      ['never other: word != "" && word != "a"', "Read"],
    ],
    [
      "arithmetic that wraps",
      ["never negative: x < 0", "x = front * 1073741"],
      ["never negative: x < 0", "x = front * 1073742"],
    ],
    [
      "division by zero, which gives 0",
      ["always zero: front != 0 || x == 0", "x = 700000 / front"],
      ["never zero: x == 0", "x = 700000 / front"],
    ],
    [
      "any random number",
      ["never seven: n == 7", "RandomInt (min <- 1, max <- 6, value -> n)"],
      ["never six: n == 6", "RandomInt (min <- 1, max <- 6, value -> n)"],
    ],
    [
      "clean-up after a halt",
      [
        "always honest: lamp == running(lit)",
        `ReactiveFallback { bumper  lit: Finally { Sequence { lamp = true  ${GO} } lamp = false } }`,
      ],
      [
        "always honest: lamp == running(lit)",
        `ReactiveFallback { bumper  lit: Sequence { lamp = true  ${GO} } }`,
      ],
    ],
    [
      "a stop and a new start",
      ["var starts = 0\nnever again: starts > 1", `Sequence { starts += 1  ${GO} }`],
      ["param starts = 0\nnever again: starts > 1", `Sequence { starts += 1  ${GO} }`],
    ],
    [
      "what only a stop's clean-up writes",
      ["param p = 0\nnever set: p == 1", `Finally { ${GO} p = 0 }`],
      ["param p = 0\nnever set: p == 1", `Finally { ${GO} p = 1 }`],
    ],
    [
      "a fault in the middle of a tick",
      ["param p = 0\nnever half: seen == 1", "Sequence { seen = p  p = 1  p = 0 }"],
      [
        "param p = 0\nnever half: seen == 1",
        "Sequence { seen = p  p = 1  ForceSuccess { RunningIsSuccess { Act } }  p = 0 }",
      ],
    ],
    [
      "an answer that comes just in time",
      [
        "whenever w: running(Wait) then lamp within 5s",
        `Sequence { Wait (ms <- 5s)  lamp = true  ${GO} }`,
      ],
      [
        "whenever w: running(Wait) then lamp within 4999",
        `Sequence { Wait (ms <- 5s)  lamp = true  ${GO} }`,
      ],
    ],
    [
      "late ticks",
      [
        "assume tick.ms <= 30\nwhenever w: running(Wait) then lamp within 1s",
        `Sequence { Wait (ms <- 400)  Wait (ms <- 400)  lamp = true  ${GO} }`,
      ],
      [
        "whenever w: running(Wait) then lamp within 1s",
        `Sequence { Wait (ms <- 400)  Wait (ms <- 400)  lamp = true  ${GO} }`,
      ],
    ],
    [
      "a count that is put back in time",
      ["never many: n > 30000", "n = n == 30000 ? 0 : n + 1"],
      ["never many: n > 30000", "n = n == 30001 ? 0 : n + 1"],
    ],
    [
      "a fault after ten minutes",
      [CRASH, `Sequence { Wait (ms <- 10min)  ${guarded(100)} }`],
      [CRASH, `Sequence { Wait (ms <- 10min)  ${GO} }`],
    ],
  ])("%s", async (_, sound, unsound) => {
    expect(await proofOf(...sound, PATIENT)).toMatchObject({ result: "proved", warnings: [] });
    expect((await proofOf(...unsound, PATIENT)).result).toBe("broken");
  });
});

test("a tree that runs once is judged on its last tick, and not after it", async () => {
  expect((await proofOf("never one: n == 1", "n += 1", { once: true })).result).toBe("broken");
  expect((await proofOf("never two: n == 2", "n += 1", { once: true })).result).toBe("proved");
});

test("a param may be tuned between the last tick and a stop's clean-up", async () => {
  const proof = await proofOf(
    "param limit = 1 in 1..2\nparam drift = 0\nnever moved: drift > 0",
    `ReactiveSequence { copy = limit  Finally { ${GO} drift = limit - copy } }`,
  );
  expect(proof.result).toBe("broken");
  expect(told(proof)).toMatch(/`limit` is set to 2 and the robot is stopped/);
});

test.each([
  ["before the first tick", "seen = writes(p)"],
  ["between two later ones", "Sequence { missed = now > 100 ? missed : 0  seen = writes(p) }"],
])("a param may be tuned more than once %s", async (_, then) => {
  const proof = await proofOf(
    "param p = 1 in 1..2\nvar seen = 1\nnever lost: missed > 0",
    `Sequence { missed = writes(p) - seen - 1  ${then} }`,
  );
  expect(proof.result).toBe("broken");
  expect(told(proof)).toMatch(/`p` is set \d+ times, last to/);
});

test("a reading may be 0 before its first answer, and one that overruns may be anything", async () => {
  const channel = { direction: "in", name: "level", type: "int", min: 5, max: 9 };
  const stale = { afterMs: 100, holdsMotors: false };
  const resultWith = async (more) =>
    (await proofOf("never low: level < 5", GO, placeChannels([{ ...channel, ...more }]))).result;
  expect([
    await resultWith({}),
    await resultWith({ stale }),
    await resultWith({ overruns: true }),
  ]).toEqual(["proved", "broken", "broken"]);
});

test("a distance reads its most before its first answer, as on the board", async () => {
  const stale = { afterMs: 100, holdsMotors: false };
  const channels = placeChannels([
    { direction: "in", name: "gap", type: "int", min: 30, max: 900, ranging: true, stale },
  ]);
  expect((await proofOf("never low: gap < 30", GO, channels)).result).toBe("proved");
});

test("a broken rule's run has only what it takes, and names the node that asked", async () => {
  const tree = `Sequence {\nWaitUntil { bumper }\nWait (ms <- 1s)\nDrive (left <- 20, right <- 20)\n}`;
  const proof = await proofOf(`assume front == 87\n${CRASH}`, tree);
  expect(told(proof).split("\n")).toEqual([
    "0 the tree starts, `front` reads 87, `bumper` reads true and the `Wait` at main.btc:5 runs",
    expect.stringMatching(/^1000 .*the `Drive` at main.btc:6 runs$/),
    "1000 `front` is 87 while the `Drive` at main.btc:6 asks for 20, 20",
  ]);
});

test("a run has no late tick that it can do without, and says when a trigger went unanswered", async () => {
  const blind = await proofOf("never blind: front.dead && motors.left > 0", GO);
  expect(told(blind)).not.toMatch(/between ticks/);
  const tree = `ReactiveFallback { avoid: Sequence { front < 200  ${BACK} } ${GO} }`;
  const backs = await proofOf("whenever backs: front < 200 then running(avoid) within 100", tree);
  expect(told(backs)).not.toMatch(/between ticks/);
  expect(told(backs)).toMatch(/\n300 `front < 200` holds, and has no answer yet\n[^]*\n400 /);
});

test("the manual's rules are broken by its forward move, and proved without it", async () => {
  const [, text] = /```btc\n([^`]*)/.exec(readFileSync("docs/rules.md", "utf8"));
  const resultsOf = async (each) =>
    (await proofsOf(compile(each, ROBOT))).map(({ result }) => result);
  expect(await resultsOf(text)).toEqual(["broken", "broken"]);
  expect(await resultsOf(text.replace(/Drive \(left <- 20.*/, ""))).toEqual(["proved", "proved"]);
});

test("ten events in order are found", async () => {
  const code = [731, 1204, 88, 1999, 405, 1650, 222, 973, 1311, 560];
  const proof = await proofOf(
    CRASH,
    `Sequence { ${code.map((mm) => `WaitUntil { front == ${mm} }`).join(" ")} ${GO} }`,
  );
  expect(told(proof)).toMatch(new RegExp(code.join("[^]*")));
});

test("a proof lists what it assumed", async () => {
  const { assumed } = await proofOf(
    `param near = 200 in 100..400\nparam kp = 5\nassume !bumper\n${CRASH}`,
    guarded("near"),
  );
  expect(assumed).toEqual([
    "`assume !bumper` holds on every tick",
    "`near` is from 100 to 400",
    "`kp` has no range, and is never tuned from its default of 5",
    "`front` reads from 0 to 2000",
  ]);
});

test("assumptions that contradict each other prove nothing, and are named", async () => {
  expect(
    await proofOf(`assume front > 500\nassume bumper\nassume front < 400\n${CRASH}`, GO),
  ).toMatchObject({
    result: "unknown",
    warnings: [
      expect.stringMatching(/^`assume front > 500` and `assume front < 400` contradict each other/),
    ],
  });
  expect((await proofOf(`assume front > 2000\n${CRASH}`, GO)).warnings[0]).toMatch(
    /`assume front > 2000` contradicts/,
  );
});

describe("assumptions that only later leave no run", () => {
  const STILL = "never moves: now >= 5000 && motors.left > 0";
  const WAITS = `Sequence { Wait (ms <- 5000)  ${GO} }`;

  test.each([
    ["two that clash after 50 ms", "assume now < 100\nassume now < 50 || now > 3000"],
    ["one that the tree itself breaks", "assume motors.left == 0"],
  ])("get a warning: %s", async (_, assumptions) => {
    expect(await proofOf(`${assumptions}\n${STILL}`, WAITS)).toMatchObject({
      result: "proved",
      warnings: [expect.stringMatching(/^No run (can meet|was found that meets) the assumptions/)],
    });
  });

  test.each([
    ["ticks on time", "assume tick.ms <= 20", guarded(200)],
    ["a narrow reading", "assume front == 777 && bumper", guarded(200)],
    ["a tree that ends first", "assume now < 9000", BACK, { once: true }],
  ])("are not taken for %s", async (_, assumption, tree, shape = {}) => {
    expect(await proofOf(`${assumption}\n${CRASH}`, tree, shape)).toMatchObject({
      result: "proved",
      warnings: [],
    });
  });
});

test("a trigger that cannot happen gets a warning", async () => {
  expect(await proofOf("whenever w: motors.left < 0 then lamp within 100", GO)).toMatchObject({
    result: "proved",
    warnings: [expect.stringMatching(/trigger `motors.left < 0` can never happen/)],
  });
});

test("a rule that breaks only after years is unknown, and says how far it looked", async () => {
  expect(await proofOf("never wraps: n < 0", "n += 1", { seconds: 3 })).toMatchObject({
    result: "unknown",
    why: expect.stringMatching(
      /in 3 s\. (No run breaks it in its first \d+ ticks?|Not even the first)/,
    ),
  });
});

test("a tick too large to write out is unknown at once", async () => {
  const tree =
    "RepeatUntilFailure (num_cycles <- 40000, yield <- false) { Sequence { n += 1  front != n } }";
  expect(await proofOf(CRASH, tree)).toMatchObject({
    result: "unknown",
    why: expect.stringMatching(/shorter loops/),
  });
});
