import { BOARD_IDS } from "./boards.js";
import { UserError } from "../base/errors.js";
import { printable } from "../base/words.js";
import type { Config } from "./config.js";
// prettier-ignore
import {
  flag, isRecord, list, named, object, objectOr, oneOf, optional, optionals, text, variants, whole,
} from "../base/schema.js";

const MOST_SONARS = 4;
const LARGEST_INT = 2 ** 31 - 1;

const pin = text('a pin\'s name in quotes, such as "D2" or "A6"', /^[A-Z]\d{1,2}$/);
const pinList = text('pin names with spaces between, such as "D2 D3"', /^\s*([A-Z]\d\d?\b\s*)*$/);
const file = text("a file's path");
const percent = whole(0, 100, "percent");
const boardId = oneOf(...BOARD_IDS);

const boardDescription = object({
  like: boardId,
  name: text("the board's name", /^\P{Cc}+$/u),
  ...optionals({
    espruinoIds: list(text("a name that process.env.BOARD gives", /^[\w.-]+$/)),
    variables: whole(500, 1_000_000),
    storageBytes: whole(4096, LARGEST_INT, "bytes"),
    baud: whole(1200, 3_000_000),
    pins: object({
      all: pinList,
      ...optionals({
        pwm: pinList,
        timers: named(list(pinList)),
        analog: pinList,
        fiveVolt: pinList,
        console: pinList,
        inputOnly: pinList,
        noWatch: pinList,
        motorDriver: pinList,
        fitted: named(text("a few words", /^\P{Cc}+$/u)),
      }),
    }),
  }),
});

const motor = variants(
  "driver",
  optionals({
    invert: flag,
    trim: whole(-50, 50, "percent"),
    minDuty: whole(0, 99, "percent"),
    idle: oneOf("coast", "brake"),
  }),
  {
    "two-input": { in1: pin, in2: pin },
    "three-pin": { in1: pin, in2: pin, pwm: pin },
    "direction-pwm": { direction: pin, pwm: pin, idle: optional(oneOf("coast")) },
    servo: { pin },
    jolt: { in1: pin, in2: pin },
  },
);

const offset = whole(-2000, 2000, "mm");
const at = object(optionals({ forwardMm: offset, leftMm: offset, degrees: whole(-360, 360) }));

const sonar = object({
  trigger: pin,
  echo: pin,
  ...optionals({ maxMm: whole(50, 6000, "mm"), echoVolts: oneOf(5, 3.3), optional: flag, at }),
});

const scale = whole(-1_000_000, 1_000_000);
const input = variants(
  "type",
  { pin, ...optionals({ senses: oneOf("bumper", "line", "battery"), at }) },
  {
    digital: optionals({ pull: oneOf("up", "down", "none"), invert: flag }),
    analog: optionals({ min: scale, max: scale }),
  },
);

const output = variants(
  "type",
  { pin },
  {
    digital: optionals({ invert: flag, safe: flag }),
    pwm: optionals({ safe: percent }),
    servo: optionals({ safe: whole(0, 180, "degrees") }),
  },
);

const config = object({
  board: objectOr(boardDescription, boardId),
  motors: object({ left: motor, right: motor }),
  ...optionals({
    tree: file,
    leaves: file,
    robot: file,
    // The watchdog is kicked once a tick, and bites after two seconds.
    tickMs: whole(5, 500, "ms"),
    once: flag,
    emitter: oneOf("thumb", "js"),
    sonars: named(sonar),
    // An echo lasts up to 38 ms.
    pingGapMs: whole(40, 1000, "ms"),
    inputs: named(input),
    outputs: named(output),
    button: object({ pin, pressed: optional(oneOf("low", "high")) }),
    statusLed: pin,
    startAfterMs: whole(0, 3_600_000, "ms"),
    bluetoothConsole: flag,
    telnetConsole: flag,
    seed: whole(0, LARGEST_INT),
    pools: object(
      optionals({
        nodes: whole(0, 16_000, "words"),
        blackboard: whole(0, 16_000, "words"),
        refs: whole(0, 1000),
        code: whole(256, 262_144, "bytes"),
      }),
    ),
    body: object(
      optionals({
        radiusMm: whole(10, 1000, "mm"),
        wheelBaseMm: whole(10, 2000, "mm"),
        topSpeedMmPerSecond: whole(10, 5000),
        motorLagMs: whole(0, 5000, "ms"),
      }),
    ),
  }),
});

// prettier-ignore
const TAKEN_NAMES = [
  "now", "motors", "true", "false", "if", "else", "var", "param", "tree", "node", "import",
];

function nameProblems({ sonars = {}, inputs = {}, outputs = {} }: Config): string[] {
  const owners = new Map<string, string>();
  return Object.entries({ sonars, inputs, outputs }).flatMap(([group, members]) =>
    Object.keys(members).flatMap((name) => {
      const path = printable(`\`${group}.${name}\``);
      const owner = owners.get(name);
      owners.set(name, path);
      if (owner) return `${path} has the same name as ${owner}. Rename one of them.`;
      if (TAKEN_NAMES.includes(name)) return `${path} has a name that trees use already.`;
      // Nodes begin with a capital, so no sensor can be mistaken for one.
      if (/^[a-z]\w{0,31}$/.test(name)) return [];
      return `${path} is not a name that a tree can use. It takes a small letter, then up to 31 letters, digits or underscores.`;
    }),
  );
}

function countProblems({ sonars = {} }: Config): string[] {
  const count = Object.keys(sonars).length;
  return count > MOST_SONARS ? [`\`sonars\` has ${count}. It takes up to ${MOST_SONARS}.`] : [];
}

export function refuseIfAny(problems: readonly string[], file: string): void {
  if (problems.length === 1) throw new UserError(`${file}: ${problems[0]}`);
  if (problems.length > 1) {
    throw new UserError([`${file} has ${problems.length} mistakes:`, ...problems].join("\n  "));
  }
}

/** Throws a `UserError` that names every key at fault, and what each accepts. */
export function validateConfig(value: unknown, file: string): asserts value is Config {
  if (!isRecord(value)) {
    throw new UserError(`${file} has no config. Write \`export default defineConfig({ ... })\`.`);
  }
  refuseIfAny(config.problems(value, ""), file);
  const wellFormed = value as unknown as Config;
  refuseIfAny([...nameProblems(wellFormed), ...countProblems(wellFormed)], file);
}
