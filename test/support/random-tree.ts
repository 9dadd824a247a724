import { placeChannels } from "../../src/compiler/channels.js";
import { bool, FAILURE, int, ref, RUNNING, SUCCESS, symbol } from "../../src/index.js";

/** Whole numbers below a limit, the same for the same seed. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 8) % sides;
  };
}

export const AWKWARD_NUMBERS = [
  0, 1, -1, 2, 7, -7, 100, 255, 256, 510, 511, -256, -257, 65535, 65536, 2097152, 305419896,
  -305419897, 2147483647, -2147483648,
];

/** `switches` names further sensors that give a truth. */
export function randomChannels({ holdsMotors = true, switches = [] } = {}) {
  const stale = { afterMs: 310, holdsMotors };
  return placeChannels([
    { direction: "in", name: "front", type: "int", min: 0, max: 2000, ranging: true, stale },
    ...["bumper", ...switches].map((name) => ({
      direction: "in",
      name,
      type: "bool",
      min: 0,
      max: 1,
    })),
    { direction: "out", name: "lamp", type: "bool", min: 0, max: 1, safe: 0 },
    { direction: "out", name: "arm", type: "int", min: 0, max: 180, safe: 90 },
  ]);
}

export const RANDOM_ROBOT = { tickMs: 20, once: false, ...randomChannels() };

/** Leaves that do random things, and write down everything that happens to them. */
export function randomLeaves(seed, events) {
  const roll = dice(seed);
  const pick = (choices) => choices[roll(choices.length)];
  let uses = 0;
  const note = (phase, { state, inputs }, ...more) =>
    events.push([phase, state, { ...inputs }, ...more]);
  const setup = () => uses++;
  const tick = (leaf) => {
    note("tick", leaf);
    return pick([SUCCESS, FAILURE, RUNNING, RUNNING]);
  };
  const lifeCycle = {
    setup,
    start: (leaf) => note("start", leaf),
    end: (leaf, outcome) => note("end", leaf, outcome),
  };
  return new Map(
    Object.entries({
      Plain: { setup, tick },
      Act: { ...lifeCycle, tick },
      Ask: { setup, inputs: { n: int() }, test: (leaf) => tick(leaf) === SUCCESS },
      Steer: {
        ...lifeCycle,
        drives: true,
        tick(leaf) {
          if (roll(3)) leaf.drive(roll(300) - 150, roll(300) - 150);
          return tick(leaf);
        },
      },
      Work: {
        ...lifeCycle,
        inputs: { n: int(), on: bool(true), word: symbol("hall"), thing: ref(0.5) },
        outputs: { sum: int(), said: symbol(), made: ref() },
        tick(leaf) {
          if (roll(2)) leaf.outputs.sum(pick(AWKWARD_NUMBERS));
          if (roll(2)) leaf.outputs.said(pick(["hall", "kitchen", "unheard of"]));
          if (roll(2)) leaf.outputs.made({ serial: roll(1000) });
          return tick(leaf);
        },
        end(leaf, outcome) {
          leaf.outputs.sum(outcome);
          leaf.outputs.made(outcome);
          note("end", leaf, outcome);
        },
      },
    }),
  );
}

const COMPOSITES = [
  ...["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"].flatMap((name) => [
    name,
    name,
  ]),
  ...["SequenceWithMemory", "RandomSelector", "Parallel", "Parallel (synchronise <- false)"],
  ...[
    "Parallel (success <- 1)",
    "Parallel (success <- 1, failure <- 2, synchronise <- true)",
    "Any",
  ],
];
const DECORATORS = [
  ...[
    "Inverter",
    "ForceSuccess",
    "ForceFailure",
    "FailureIsRunning",
    "SuccessIsRunning",
    "Forever",
  ],
  ...["RunningIsFailure", "RunningIsSuccess", "WaitUntil", 'WaitUntil (status <- "running")'],
  ...["OneShot", 'OneShot (after <- "completion")', "Count (ticks -> a, halts -> b)", "Twice"],
  ...["Repeat (n <- 2)", "Repeat (n <- a % 3, pause <- false)", "Retry (n <- b)", "Retry (n <- 2)"],
  ...["Timeout (ms <- 50)", "Delay (ms <- 30)", "Cooldown (ms <- 70)", "Debounce (ms <- 40)"],
  "StatusToBlackboard (status -> place)",
];
const LIBRARY = `
param gain = 3
param fine = 0.06
var a: int = 5
var b: int = -2
var flag: bool
var place: symbol = "hall"
var thing: ref
var spare: ref
tree Twice(child body) = Sequence { body  body }
tree Any(children choices) = ReactiveFallback { choices }
tree Sub(in x: int, out y: int, inout z: int, in what: ref) = Finally {
    Sequence { z = z + 1  Work (n <- x, thing <- what, sum -> y) }
    y = x
}
`;

/** A random tree of about `size` nodes, which uses every kind of node and operator. */
export function randomTree(seed, size) {
  const roll = dice(seed);
  const pick = (choices) => choices[roll(choices.length)];
  const oneOf = (...makers) => pick(makers)();

  const number = (depth = 3) => {
    const part = () => number(depth - 1);
    if (depth === 0 || !roll(3)) {
      return roll(2)
        ? `(${pick(AWKWARD_NUMBERS)})`
        : pick(["a", "b", "gain", "front", "now", "motors.left"]);
    }
    return oneOf(
      () => `(${part()} ${pick([..."+-*/%"])} ${part()})`,
      () => `(${part()} ${pick([..."+-*/%&|^"])} ${part()})`,
      () => `${pick(["abs", "-", "~"])}(${part()} + 0)`,
      () => `${pick(["min", "max"])}(${part()}, ${part()})`,
      () => `clamp(${part()}, ${part()}, ${part()})`,
      () => `(${truth(depth - 1)} ? ${part()} : int(${truth(depth - 1)}))`,
    );
  };
  const comparison = (depth) =>
    `${number(depth)} ${pick(["<", "<=", ">", ">=", "==", "!="])} ${number(depth)}`;
  const truth = (depth = 2) => {
    if (depth === 0)
      return pick(["flag", "bumper", "front.dead", "isSet(flag)", '(place == "hall")']);
    return oneOf(
      () => `(${comparison(depth - 1)})`,
      () => `!${truth(depth - 1)}`,
      () => `(${truth(depth - 1)} ${pick(["&&", "||", "==", "!="])} ${truth(depth - 1)})`,
    );
  };
  const factor = () => pick(["0", "fine", "gain", "b", "-0.000125", "2.5", "2000"]);
  const instant = () =>
    oneOf(
      () => `${pick(["a", "b"])} = ${number()}`,
      () => `${pick(["flag", "lamp"])} = ${truth()}`,
      () => `arm = a + ${number(1)}`,
      () =>
        pick([
          "spare = thing",
          "thing = spare",
          "Stop",
          "Act",
          "SetBool (value <- flag, output -> lamp)",
        ]),
    );
  const leaf = () =>
    oneOf(
      instant,
      () => pick(["Plain", "Act", "Act", "Steer", "Wait (ms <- 50)", "flag", "front < 500"]),
      () => pick(["Act", "Steer", "Drive (left <- 10, right <- -20)"]),
      () => `a ${pick(["<", ">"])} ${number()}`,
      () =>
        oneOf(
          () => `Ask (n <- ${number()})`,
          () => `Drive (left <- a + ${number(1)}, right <- b, ms <- 40)`,
          () =>
            `Work (n <- ${number()}, word <- place, thing <- spare, sum -> a, said -> place, made -> thing)`,
          () => `Sub (x <- ${number(1)}, y -> a, z <-> b, what <- thing)`,
          () => `RandomInt (min <- -5, max <- ${pick(["5", "b", "1000000000"])}, value -> a)`,
          () => `Hysteresis (value <- front, below <- 400, until <- 900)`,
          () =>
            `Pid (error <- ${number(1)}, kp <- ${factor()}, ki <- ${factor()}, kd <- ${factor()}, limit <- ${pick(["50", "b", "front"])}, output -> a)`,
          () => `Log (text <- "here", a <- a, flag <- flag)`,
        ),
    );

  const node = (budget) => {
    if (budget <= 1) return leaf();
    const share = (count) => Array.from({ length: count }, () => node(Math.floor(budget / count)));
    const kind = roll(10);
    if (kind < 6) return `${pick(COMPOSITES)} {\n${share(2 + roll(4)).join("\n")}\n}`;
    if (kind < 8) return `${pick(DECORATORS)} {\n${node(Math.floor(budget * 0.7))}\n}`;
    if (kind < 9) return `Finally {\n${node(budget - 2)}\n${instant()}\n}`;
    const [then, otherwise] = share(2);
    const condition = roll(2) ? truth() : "Act";
    return `if (${condition}) {\n${then}\n}${roll(2) ? ` else {\n${otherwise}\n}` : ""}`;
  };
  // Side by side under one root, most of a large tree is reached on every tick.
  const branches = Array.from({ length: Math.ceil(size / 25) }, () => node(Math.min(size, 25)));
  const wrapped = branches.map((branch) => `Forever {\n${branch}\n}`).join("\n");
  return `${LIBRARY}tree main = ${size <= 25 ? `Sequence {\n${branches}\n}` : `Parallel {\n${wrapped}\n}`}\n`;
}
