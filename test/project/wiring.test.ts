import fc from "fast-check";
import { expect, test } from "vitest";
import { pinsIn } from "../../src/chips/board.js";
import { resolveProject } from "../../src/node/project.js";
import { BOARDS, findBoard } from "../../src/robot/boards.js";
import { defaultConfig } from "../../src/robot/project.js";
import { checkWiring } from "../../src/robot/wiring/check.js";
import { describeBoards, describeWiring } from "../../src/robot/wiring/describe.js";
import { pinUses } from "../../src/robot/wiring/pin-uses.js";

const robot = (id: string, extra: object = {}) =>
  resolveProject({ ...defaultConfig(findBoard(id)), ...extra });

const outputs = (type: string, pins: string) => ({
  outputs: Object.fromEntries(pinsIn(pins).map((pin, i) => [`out${i}`, { type, pin }])),
});

const input = (pin: string, pull?: string) => ({
  inputs: { bump: { type: "digital", pin, pull } },
});
const button = (pin: string, pressed?: string) => ({ button: { pin, pressed } });
const sonar = (trigger: string, echo: string) => ({
  sonars: { front: { trigger, echo, echoVolts: 3.3 } },
});
const leftMotor = (id: string, left: object) => ({
  motors: { ...findBoard(id).wiring.motors, left },
});
const twoInput = (id: string, in1: string, in2: string) =>
  leftMotor(id, { driver: "two-input", in1, in2 });
const threePin = (in1: string, in2: string) =>
  leftMotor("microbit2", { driver: "three-pin", in1, in2, pwm: "D12" });
const buzzer = (pin: string) => ({ devices: { horn: { type: "buzzer", pin } } });
const noLed = { statusLed: undefined };

/** Leaves out the warnings that the board's default robot gets too. */
const newWarnings = (id: string, extra: object) =>
  checkWiring(robot(id, extra)).filter((warning) => !checkWiring(robot(id)).includes(warning));

test.each(BOARDS)("$id: the default wiring is sound, and is described whole", (board) => {
  const project = robot(board.id);
  expect(checkWiring(project)).toEqual([
    ...(board.id === "esp8266" ? [expect.stringContaining("probably lacks the stack")] : []),
    ...(board.family === "stm32" ? [] : [expect.stringContaining("5 V echo")]),
  ]);
  const description = describeWiring(project);
  for (const { pin } of pinUses(project)) expect(description).toContain(`  ${pin} `);
});

test.each(BOARDS)("$id: every pin with a fact is one that the board offers", ({ pins }) => {
  const { all, timers = {}, fitted = {}, ...lists } = pins;
  const named = [...Object.values(lists), ...Object.values(timers).flat(), ...Object.keys(fitted)];
  expect(pinsIn(all)).toEqual(expect.arrayContaining(named.flatMap(pinsIn)));
});

test.each([
  [
    "rp2040",
    { statusLed: "D40" },
    "`statusLed` is D40, which the Raspberry Pi Pico does not offer",
  ],
  ["rp2040", { statusLed: "D2" }, "which `motors.left.in1` uses already. Try D7, D8"],
  ["pico", { statusLed: "B6" }, "carries the serial console"],
  ["pico", outputs("pwm", "A4"), "is A4, which has no PWM"],
  ["pico", outputs("pwm", "B5"), "(A7) and `outputs.out0.pin` (B5) share one channel of TIM3"],
  ["pico", outputs("servo", "A0"), "share TIM2, but a servo needs a frequency of its own"],
  [
    "pico",
    { sonars: { front: { trigger: "B3", echo: "A8" }, back: { trigger: "B4", echo: "B8" } } },
    "one watch for each pin number",
  ],
  ["rp2040", outputs("pwm", "D18"), "share one channel of PWM slice 1"],
  ["rp2040", { inputs: { volts: { type: "analog", pin: "D7" } } }, "no analogue input. Try D26"],
  ["esp32", { statusLed: "D35" }, "cannot be an output"],
  ["pico", buzzer("A0"), "share TIM2, so each tone would change the frequency of both"],
  ["pico", { ...buzzer("B8"), ...outputs("servo", "B9") }, "share TIM4, so each tone"],
  ["pico", buzzer("A4"), "has no PWM"],
  ["rp2040", buzzer("D19"), "share PWM slice 1, so each tone"],
  [
    "esp32",
    { ...buzzer("D23"), ...outputs("servo", "D13 D14 D27") },
    "3 for servos and 1 for a buzzer",
  ],
  ["esp8266", { ...buzzer("D16"), sonars: {} }, "would take its time from the motors' pulses"],
  ["mdbt42q", { ...buzzer("D20"), ...outputs("servo", "D3 D4 D5 D7 D11") }, "sets of their own"],
  [
    "pico",
    { sonars: { front: { trigger: "B4", echo: "B14", servo: { pin: "A0" } } } },
    "`sonars.front.servo.pin` (A0) share TIM2, but a servo",
  ],
  ["esp32", outputs("pwm", "D25"), "has no PWM"],
  ["esp32", outputs("pwm", "D13 D14"), "PWM for five pins and three servos"],
  ["esp32", sonar("D4", "D12"), "cannot be watched"],
  ["mdbt42q", outputs("servo", "D3 D4 D5 D7 D11 D20 D22 D25 D26"), "three sets of four"],
  ["jolt", { statusLed: "H4" }, 'only for a motor with `driver: "jolt"`'],
  ["rp2040", { motors: findBoard("jolt").wiring.motors }, "has 4 mistakes"],
  ["microbit2", twoInput("microbit2", "D16", "D13"), "is D16, which is on the chip's second port"],
  ["microbit2", sonar("D20", "D2"), "is D20, which is on the chip's second port"],
  ["microbit2", { ...input("D6"), ...noLed }, "is D6, which is on the chip's second port"],
  ["microbit2", button("D16"), "second port"],
  ["microbit2", { ...outputs("pwm", "D10"), ...noLed }, "never connects to its PWM"],
  [
    "microbit2",
    { ...twoInput("microbit2", "D3", "D13"), ...noLed },
    "driven high while Espruino starts",
  ],
  ["microbit2", twoInput("microbit2", "D11", "D13"), "a stop would drive it high"],
  ["microbit2", threePin("D11", "D13"), "the wheel could not turn"],
  ["microbit2", sonar("D1", "D11"), "the gaps between echoes"],
  ["microbit2", outputs("servo", "D11"), "upside down"],
  ["microbit2", button("D5"), 'To keep D5, give it `pressed: "high"`.'],
  ["microbit2", input("D4"), "the display drives, as `statusLed` is V0. Try D0 or D19."],
  [
    "microbit2",
    { ...input("D7"), ...outputs("digital", "V0"), ...noLed },
    "as `outputs.out0.pin` is V0",
  ],
  ["microbit2", { ...input("V0"), ...noLed }, "no real pin"],
  ["pico", sonar("B3", "B13"), "one watch for each pin number"],
  ["esp32", button("D12"), "cannot be watched"],
  ["esp32", button("D32", "high"), "pulls up once it is watched"],
  ["esp32", button("D36"), "noise could start the robot"],
  ["esp32", button("D39", "high"), "noise could start the robot"],
  ["esp32", input("D35", "up"), "has no pull-up or pull-down"],
  ["esp32", button("D0"), "as the serial port opens"],
  ["esp32", twoInput("esp32", "D0", "D19"), "a stop would drive it high"],
  ["esp8266", button("D2", "high"), "has no pull-down, so the robot could start by itself"],
  ["esp8266", input("D0", "down"), "has no pull-down"],
  ["esp8266", { ...input("D16", "up"), sonars: {} }, "cannot pull up or down"],
  ["esp8266", { ...input("D16", "up"), sonars: {} }, "cannot pull up or down"],
  ["esp8266", { ...twoInput("esp8266", "D16", "D13"), sonars: {} }, "keeps its PWM going"],
  ["esp8266", { ...outputs("pwm", "D16"), sonars: {} }, "keeps its PWM going"],
  ["esp8266", input("A0"), "is analogue only"],
])("on %s, %j is refused", (id, extra, message) => {
  expect(() => checkWiring(robot(id, extra))).toThrow(message);
});

test.each([
  ["microbit2", sonar("D1", "D16"), "second port"],
  ["microbit2", sonar("D11", "D2"), "rests high"],
  ["microbit2", outputs("digital", "D11"), "`false` drives it high"],
  ["microbit2", outputs("pwm", "D11"), "0 is fully on"],
  ["microbit2", input("D11", "up"), "its pull-up is a pull-down"],
  ["microbit2", { statusLed: "D11" }, "dark when it should be lit"],
  [
    "microbit2",
    leftMotor("microbit2", { driver: "direction-pwm", direction: "D11", pwm: "D12" }),
    "turns the other way",
  ],
  ["microbit2", { ...threePin("D5", "D11"), button: undefined }, "turns the other way"],
  ["microbit2", { ...outputs("digital", "D3"), ...noLed }, "driven high while Espruino starts"],
  ["esp8266", button("D15", "high"), "the resistor that most boards fit"],
])("on %s, %j is allowed with a warning", (id, extra, message) => {
  expect(newWarnings(id, extra)).toContainEqual(expect.stringContaining(message));
});

test.each([
  ["microbit2", input("D11")],
  ["microbit2", { outputs: { lamp: { type: "digital", pin: "D11", invert: true } } }],
  ["microbit2", { ...sonar("D10", "D3"), ...noLed }],
  ["esp32", input("D35")],
  ["esp8266", { ...outputs("servo", "D16"), sonars: {} }],
  ["mdbt42q", outputs("servo", "D3 D4 D5 D7 D11 D20 D22 D25")],
])("on %s, %j is allowed", (id, extra) => {
  expect(newWarnings(id, extra)).toEqual([]);
});

test("a described board keeps its chip's faults, and its build's unless it names another", () => {
  const check = (like: string, differences: object, extra: object) => () =>
    checkWiring(robot(like, { board: { like, name: "Mine", ...differences }, ...extra }));
  const ownPins = (like: string) => ({ pins: { all: findBoard(like).pins.all } });
  const ownBuild = { espruinoIds: ["MINE"] };
  expect(check("esp32", { ...ownPins("esp32"), ...ownBuild }, button("D35"))).toThrow("no pull-up");
  expect(check("microbit2", ownPins("microbit2"), input("D16"))).toThrow("second port");
  expect(check("microbit2", ownBuild, input("D16"))).not.toThrow();
  expect(check("esp8266", ownBuild, {})()[0]).toContain("lacks the stack");
});

test.each([
  ["microbit2", "microbit2", "float for about four seconds"],
  ["stm32", "pico wifi original", "only with its pulls off"],
  ["serial adapter", "pixl mdbt42q puck", "only if its adapter is connected"],
  ["unreleased", "rp2040 pico2", "build it from Espruino's source"],
])("the %s note is given for %s alone", (_, ids, note) => {
  const noted = BOARDS.filter(({ id }) => describeWiring(robot(id)).includes(note));
  expect(noted.map(({ id }) => id).join(" ")).toBe(ids);
});

test("the list of boards says what each has run on", () => {
  const list = describeBoards();
  expect(list.match(/^\w+(?= .*released 2v29 and 2v25, emulated$)/gm)).toEqual([
    "pico",
    "microbit2",
  ]);
  expect(list.match(/^\w+(?= .*development source, emulated$)/gm)).toEqual(["rp2040"]);
  expect(list.match(/a fake Espruino$/gm)).toHaveLength(BOARDS.length - 3);
  expect(list).toContain("No release of Espruino runs on rp2040 or pico2");
});

test.each(BOARDS)("$id: every pin that is suggested, put in, is accepted", (board) => {
  const pin = fc.constantFrom(...pinsIn(board.pins.all), "D99");
  const additions = fc.record(
    {
      inputs: fc.record({
        bump: fc.record({
          type: fc.constant("digital"),
          pin,
          pull: fc.constantFrom("up", "down", "none"),
        }),
      }),
      outputs: fc.record({
        arm: fc.record({ type: fc.constantFrom("digital", "pwm", "servo"), pin }),
      }),
      sonars: fc.record({
        front: fc.record({ trigger: pin, echo: pin }),
        back: fc.record({ trigger: pin, echo: pin }),
      }),
      motors: fc.record({
        left: fc.record({ driver: fc.constant("three-pin"), in1: pin, in2: pin, pwm: pin }),
        right: fc.constant(board.wiring.motors.right),
      }),
      button: fc.record({ pin, pressed: fc.constantFrom("low", "high") }),
      statusLed: pin,
    },
    { requiredKeys: [] },
  );
  const refusals = (config: object): string[] => {
    try {
      checkWiring(robot(board.id, config));
      return [];
    } catch (error) {
      return (error as Error).message.split("\n").filter((line) => !line.endsWith("mistakes:"));
    }
  };
  const withPin = (config: any, [key, ...rest]: string[], pin: string): object => ({
    ...config,
    [key]: rest.length > 0 ? withPin(config[key], rest, pin) : pin,
  });
  let tried = 0;
  const property = fc.property(additions, (extra) => {
    const config = { ...board.wiring, ...extra };
    for (const refusal of refusals(config)) {
      const [, key, pins] = /`([\w.]+)` is \w+, which .* Try (.*?)\./.exec(refusal) ?? [];
      for (const suggested of pins?.split(/, | or /) ?? []) {
        const left = refusals(withPin(config, key.split("."), suggested));
        const blamed = [
          `\`${key}\` is ${suggested}`,
          `\`${key}\` (${suggested})`,
          `\`${key}\` uses`,
        ];
        expect(left.filter((line) => blamed.some((words) => line.includes(words)))).toEqual([]);
        tried++;
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 12 });
  expect(tried).toBeGreaterThan(0);
});

test("a pin that is suggested in place of a bad one passes the check", () => {
  const check = (pin: string) => checkWiring(robot("pico", outputs("servo", pin)));
  expect(() => check("A4")).toThrow("Try A2, A8, A10, B8, B9 or B13.");
  for (const pin of pinsIn("A2 A8 A10 B8 B9 B13")) expect(check(pin)).toEqual([]);
});

test("a 5 V echo on a 3.3 V pin is a warning until the config says that it is divided", () => {
  const warnings = (echo: string, echoVolts?: number) =>
    checkWiring(robot("wifi", { sonars: { front: { trigger: "B3", echo, echoVolts } } }));
  expect(warnings("B5")).toEqual([expect.stringContaining("5 V echo to B5")]);
  expect(warnings("B5", 3.3)).toEqual([]);
  expect(warnings("B4")).toEqual([]);
});
