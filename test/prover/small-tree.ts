import { placeChannels } from "../../src/compiler/channels.js";
import { bool, SUCCESS } from "../../src/index.js";
import { dice } from "../support/random-tree.js";

/* Trees that are small enough, in their nodes and in their values, for all their states to be visited. */

const COMPOSITES = [
  ...["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "SequenceWithMemory"],
  ...["RandomSelector", "Parallel", "Parallel (success <- 1, synchronise <- false)"],
  ...["AsyncSequence", "AsyncFallback", "AsyncSequenceWithMemory", "SequenceStar", "ForEach"],
  ...["EagerParallel (success_count <- 1)", "ParallelAll", "TriggeredSequence", "WhileDoElse"],
];
const PAIRS = [
  ...["EternalGuard", "TryCatch (catch_on_halt <- true)", "OnSuccess", "OnFailure", "OnFinish"],
  ...["OnTick", "OnHalted"],
];
const DECORATORS = [
  ...["Inverter", "ForceSuccess", "ForceFailure", "FailureIsSuccess", "SuccessIsFailure"],
  ...[
    "FailureIsRunning",
    "SuccessIsRunning",
    "RunningIsFailure",
    "RunningIsSuccess",
    "PassThrough",
  ],
  ...["Forever", "WaitUntil", "OneShot", "Count (successes -> a, halts -> b)", "RunOnce"],
  ...["StatusToBlackboard (status -> word)", "Repeat (n <- 2)", "Retry (n <- a, pause <- false)"],
  ...["Timeout (ms <- 50)", "Delay (ms <- 30)", "Cooldown (ms <- 60)", "Debounce (ms <- 40)"],
  ...["Deadline (ms <- 40)", "KeepRunningUntilFailure", "RepeatUntilFailure (num_cycles <- 2)"],
  ...["RetryUntilSuccessful (num_attempts <- 2, yield <- false)", "Sub (x <- a, y -> flag)"],
];
const INSTANT = [
  ...["a = 1", "a = 2", "a += 1", "b = a", "flag = !flag", "flag = bumper", "lamp = true"],
  ...["lamp = false", "kept = (kept + 1) % 3", "kept = 0", "saved = flag", "Stop", "Skip"],
  ...["SetBool (value <- flag, output -> lamp)", "Unset (variable -> b)", "Log (a <- a)"],
  ...["RandomInt (min <- 0, max <- 2, value -> b)", "Pid (error <- a, kp <- 0.5, output -> b)"],
];
const LEAVES = [
  ...["bumper", "!bumper", "bumper", "flag", "a == 1", "a < tuned", "front < 1", "front.dead"],
  ...["saved", "motors.left > 0", "IsTrue (input <- flag)", "Act", "Ask", "Tell (said -> flag)"],
  ...["Steer", "Wait (ms <- 40)", "Wait (ms <- 60)", "Drive (left <- 50, right <- 50)"],
  ...["Drive (left <- -50, right <- 0, ms <- 40)", "Drive (left <- 20 * a, right <- 0, ms <- 20)"],
  ...["Hysteresis (value <- front, below <- 1, until <- 2)", "WasEntryUpdated (entry <- once)"],
];
/** Each may run only once, since moves are numbered for ever. */
const MOVES = [
  ...["Straight (mm <- 100)", "Turn (degrees <- 90)", "Arc (radiusMm <- 100, degrees <- 90)"],
  "DriveAt (left <- 100, right <- 50, ms <- 60)",
];
const SPECIAL = ["if", "Finally", "Background"];
const KINDS = [...COMPOSITES, ...PAIRS, ...DECORATORS, ...INSTANT, ...LEAVES, ...MOVES, ...SPECIAL];

/** So many seeds in a row have every kind of node between them. */
export const SEEDS_FOR_ALL_KINDS = Math.ceil(KINDS.length / 2);

const tick = () => SUCCESS;
const LEAF_DEFINITIONS = {
  Act: { start: tick, tick, end: tick },
  Ask: { test: () => true },
  Tell: { outputs: { said: bool() }, tick, end: tick },
  Steer: { drives: true, tick },
};
const DECLARATIONS = {
  a: "var a = 0",
  b: "var b = 0",
  flag: "var flag = false",
  once: "var once = 0",
  word: 'var word = "none"',
  kept: "param kept = 0",
  tuned: "param tuned = 1 in 1..2",
  saved: "stored var saved = false",
  Sub: "tree Sub(in x: int, out y: bool, child body) = Sequence { body  y = x > 0 }",
};
const ATOMS = {
  a: ["a == 1", "a == 2", "a > 0"],
  b: ["b == 1", "b > a", "b == a"],
  flag: ["flag"],
  lamp: ["lamp"],
  kept: ["kept == 2", "kept == 1"],
  saved: ["saved"],
  word: ['word == "running"'],
  bumper: ["bumper"],
  front: ["front == 0", "front.dead"],
  "Drive|Steer|Straight|Turn|Arc|DriveAt": [
    "motors.left > 0",
    "motors.left < 0",
    "motors.left == 0",
  ],
};

function shapeFor(mentions, hasMoves, once) {
  const stale = { afterMs: 30, holdsMotors: true };
  const stuckWheel = (side) => ({
    direction: "in",
    name: side,
    type: "int",
    min: 0,
    max: 0,
    tracks: `${side} wheel`,
  });
  const channels = placeChannels([
    ...(mentions("bumper")
      ? [{ direction: "in", name: "bumper", type: "bool", min: 0, max: 1 }]
      : []),
    ...(mentions("front")
      ? [{ direction: "in", name: "front", type: "int", min: 0, max: 2, stale }]
      : []),
    ...(hasMoves ? ["left", "right"].map(stuckWheel) : []),
    { direction: "out", name: "lamp", type: "bool", min: 0, max: 1, safe: 0 },
  ]);
  const wheels = channels.sensors
    .filter(({ tracks }) => tracks)
    .map((counts) => ({ counts, mmPerCount: 0.5 }));
  const drivetrain = hasMoves
    ? {
        wheels,
        wheelBaseMm: 150,
        topSpeedMmPerSecond: 400,
        motorLagMs: 80,
        accelerationMmPerSecondSquared: 1000,
      }
    : undefined;
  const leaves = new Map(Object.entries(LEAF_DEFINITIONS).filter(([name]) => mentions(name)));
  return { tickMs: 20, once, ...channels, leaves, drivetrain };
}

/** Its text with four rules, its robot, and the only times between ticks that it assumes. */
export function smallTree(seed) {
  const roll = dice(seed);
  const pick = (choices) => choices[roll(choices.length)];
  const labels = [];
  const labelled = (text) => `n${labels.push(`n${labels.length}`) - 1}: ${text}`;
  const anyKind = () => pick(pick([COMPOSITES, COMPOSITES, DECORATORS, PAIRS, SPECIAL]));
  const wanted = [seed, seed + SEEDS_FOR_ALL_KINDS].map((place) => KINDS[place % KINDS.length]);
  const hasMoves = wanted.some((kind) => MOVES.includes(kind));
  // A move that a dead sonar holds would go on for ever.
  const leaves = LEAVES.filter((kind) => !hasMoves || !kind.includes("front"));
  const leaf = () => node(pick(pick([leaves, leaves, INSTANT])));
  const below = (depth) => (depth > 0 && roll(3) === 0 ? node(anyKind(), depth - 1) : leaf());

  function node(kind, depth = 1) {
    const block = (head, ...children) => labelled(`${head} {\n${children.join("\n")}\n}`);
    const some = (count) => Array.from({ length: count }, () => below(depth));
    if (kind === "if")
      return `${block(`if (${pick(["bumper", "flag"])})`, below(depth))} else {\n${leaf()}\n}`;
    if (kind === "Finally") return block(kind, below(depth), pick(INSTANT));
    if (kind === "Background") return block("Parallel", below(depth), block(kind, leaf()));
    if (COMPOSITES.includes(kind)) return block(kind, ...some(2 + roll(2)));
    if (PAIRS.includes(kind)) return block(kind, ...some(2));
    if (DECORATORS.includes(kind)) return block(kind, ...some(1));
    if (kind.startsWith("WasEntryUpdated")) return `Sequence {\nOneShot { once = 1 }\n${kind}\n}`;
    return /^(Act|Tell|Steer|Wait|Drive|Straight|Turn|Arc)/.test(kind) ? labelled(kind) : kind;
  }

  const parts = [...wanted.map((kind) => node(kind)), leaf()].sort(() => roll(3) - 1);
  const root = hasMoves
    ? "Sequence"
    : pick(["Sequence", "ReactiveSequence", "ReactiveFallback", "Fallback", "Parallel"]);
  let body = `${root} {\n${parts.join("\n")}\n}`;
  if (/\+=|Count/.test(body)) body = `ReactiveSequence {\na = a % 3\nb = b % 3\n${body}\n}`;
  const mentions = (name) => new RegExp(`\\b(${name})\\b`).test(body);

  const atoms = [
    ...Object.entries(ATOMS).flatMap(([name, own]) => (mentions(name) ? own : [])),
    ...labels.map((label) => `running(${label})`),
    "lamp",
  ];
  const atom = () => (roll(3) ? pick(atoms) : `!(${pick(atoms)})`);
  const gaps = hasMoves ? [20] : pick([[20], [10, 20], [20, 2500]]);
  const text = [
    ...Object.entries(DECLARATIONS).flatMap(([name, line]) =>
      mentions(name) || name === "a" ? line : [],
    ),
    `assume ${gaps.map((gap) => `tick.ms == ${gap}`).join(" || ")}`,
    `never two: ${atom()} && ${atom()}`,
    `never three: ${atom()} && ${atom()} && ${atom()}`,
    `always either: ${atom()} || ${atom()} || ${atom()}`,
    `whenever answered: ${atom()} then ${atom()} || ${atom()} within ${pick([0, 40, 70])}`,
    `tree main = ${body}`,
  ].join("\n");
  return { text, gaps, shape: shapeFor(mentions, hasMoves, hasMoves || roll(8) === 0) };
}
