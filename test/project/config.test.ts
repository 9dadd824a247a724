import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { resolveProject } from "../../src/node/project.js";
import { defaultConfig } from "../../src/robot/project.js";

const resolve = (extra: object) => resolveProject({ ...defaultConfig(), ...extra });
const sonar = { trigger: "D10", echo: "D11" };
const { left } = defaultConfig().motors;

test.each([
  [{ tickMS: 10 }, "`tickMS` is not a known key. Did you mean `tickMs`?"],
  [{ tickMs: "20" }, '`tickMs` is "20". It takes a whole number of ms from 1 to 500.'],
  [{ tickMs: 12.5 }, "`tickMs` is 12.5. It takes a whole number"],
  [{ board: "ESP32" }, "Did you mean `esp32`?"],
  [{ board: undefined }, '`board` is missing. It takes "pico", "wifi"'],
  [{ board: { name: "Mine" } }, "`board.like` is missing"],
  [
    { motors: { left } },
    '`motors.right` is missing. It takes an object with a driver of "two-input"',
  ],
  [{ motors: { left, right: { driver: "twoinput" } } }, "Did you mean `two-input`?"],
  [{ motors: { left, right: { driver: "servo", in1: "D4" } } }, "`motors.right.pin` is missing"],
  [
    { motors: { left, right: { driver: "direction-pwm", idle: "brake" } } },
    'is "brake". It takes "coast"',
  ],
  [{ statusLed: 25 }, "`statusLed` is 25. It takes a pin's name in quotes"],
  [{ statusLed: 'D2");reset("' }, "It takes a pin's name"],
  [{ sonars: [sonar] }, "`sonars` is [ [Object] ]. It takes an object that gives each name"],
  [{ sonars: { front: { ...sonar, max: 1 } } }, "`sonars.front.max` is not a known key"],
  [{ sonars: { a: sonar, b: sonar, c: sonar, d: sonar, e: sonar } }, "It takes up to 4"],
  [{ sonars: { "front-left": sonar } }, "`sonars.front-left` is not a name that a tree can use"],
  [{ sonars: { Drive: sonar } }, "It takes a small letter"],
  [{ sonars: { now: sonar } }, "`sonars.now` has a name that trees use already"],
  [{ inputs: { front: { type: "analog", pin: "D26" } } }, "has the same name as `sonars.front`"],
  [{ outputs: { arm: { type: "servo", pin: "D8", safe: 200 } } }, "degrees from 0 to 180"],
  [{ board: "esp32", emitter: "thumb" }, 'the ESP32 is no ARM board. It takes "js"'],
  [{ once: 1, seed: -1 }, "has 2 mistakes"],
])("%j is refused", (extra, message) => {
  expect(() => resolve(extra)).toThrow(message);
});

test("any value under any key is accepted or is a user error, with no control characters", () => {
  const keys = [
    "board",
    "motors",
    "sonars",
    "inputs",
    "outputs",
    "button",
    "pools",
    "tree",
    "body",
  ];
  const key = fc.oneof(fc.constantFrom(...keys), fc.string({ unit: "binary-ascii" }));
  fc.assert(
    fc.property(key, fc.anything({ withBigInt: true, withNullPrototype: true }), (name, value) => {
      try {
        resolve({ [name]: value });
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
        expect((error as Error).message).not.toMatch(/[^\P{Cc}\n\t]/u);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a sonar is dead 250 ms after its turn in the ping cycle", () => {
  const { shape } = resolve({ sonars: { a: sonar, b: sonar, c: sonar }, pingGapMs: 70 });
  expect(shape.sensors.map(({ stale }) => stale.afterMs)).toEqual([460, 460, 460]);
});

test("inputs and outputs get their types, ranges and safe values", () => {
  const { shape } = resolve({
    inputs: { bumper: { type: "digital", pin: "D7" }, volts: { type: "analog", pin: "D26" } },
    outputs: {
      lamp: { type: "digital", pin: "D8", safe: true },
      fan: { type: "pwm", pin: "D9" },
      arm: { type: "servo", pin: "D12" },
    },
  });
  expect(shape.sensors.map(({ type }) => type)).toEqual(["int", "bool", "int"]);
  expect(shape.outputs).toMatchObject([
    { name: "lamp", type: "bool", min: 0, max: 1, safe: 1 },
    { name: "fan", type: "int", min: 0, max: 100, safe: 0 },
    { name: "arm", type: "int", min: 0, max: 180, safe: 90 },
  ]);
});

test("a key set to undefined takes its default", () => {
  const { config } = resolve({ tickMs: undefined, pools: { code: undefined, refs: 0 } });
  expect(config).toMatchObject({ tickMs: 20, pools: { code: 3072, refs: 0, nodes: 128 } });
});

test("the emitter follows the board, and JavaScript gets the room that the board can spare", () => {
  const room = (extra: object) => {
    const { emitter, pools } = resolve(extra).config;
    return [emitter, pools.code];
  };
  expect(room({})).toEqual(["thumb", 3072]);
  expect(room({ board: "esp32" })).toEqual(["js", 12288]);
  expect(room({ board: "esp8266" })).toEqual(["js", 4096]);
});

test("another board is described by how it differs from a listed one", () => {
  const { board } = resolve({ board: { like: "rp2040", name: "Mine", espruinoIds: ["MINE"] } });
  expect(board).toMatchObject({
    name: "Mine",
    espruinoIds: ["MINE"],
    family: "rp2",
    emulated: false,
  });
});
