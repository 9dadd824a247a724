import { expect, test } from "vitest";
import { BOARDS, findBoard, pinsIn } from "../../src/project/boards.js";
import { describeWiring } from "../../src/project/describe.js";
import { pinUses } from "../../src/project/pin-uses.js";
import { defaultConfig, resolveProject } from "../../src/project/project.js";
import { checkWiring } from "../../src/project/wiring-check.js";

const robot = (id: string, extra = {}) =>
  resolveProject({ ...defaultConfig(findBoard(id)), ...extra });

const outputs = (type: string, pins: string) => ({
  outputs: Object.fromEntries(pinsIn(pins).map((pin, i) => [`out${i}`, { type, pin }])),
});

test.each(BOARDS)("$id: the default wiring is sound, and is described whole", (board) => {
  const project = robot(board.id);
  expect(checkWiring(project)).toHaveLength(board.family === "stm32" ? 0 : 1);
  const description = describeWiring(project);
  for (const { pin } of pinUses(project.config)) expect(description).toContain(`  ${pin} `);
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
  ["pico", { sonars: { front: { trigger: "B3", echo: "B13" } } }, "one watch for each pin number"],
  ["rp2040", outputs("pwm", "D18"), "share one channel of PWM slice 1"],
  ["rp2040", { inputs: { volts: { type: "analog", pin: "D7" } } }, "no analogue input. Try D26"],
  ["esp32", { statusLed: "D35" }, "cannot be an output"],
  ["esp32", outputs("pwm", "D25"), "has no PWM"],
  ["esp32", outputs("pwm", "D13 D14"), "PWM for five pins and three servos"],
  ["esp32", { button: { pin: "D12" } }, "cannot be watched"],
  ["mdbt42q", outputs("servo", "D3 D4 D5 D7 D11 D20 D22 D25 D26"), "three sets of four"],
  ["jolt", { statusLed: "H4" }, 'only for a motor with `driver: "jolt"`'],
  ["rp2040", { motors: findBoard("jolt").wiring.motors }, "has 4 mistakes"],
])("on %s, %j is refused", (id, extra, message) => {
  expect(() => checkWiring(robot(id, extra))).toThrow(message);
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
