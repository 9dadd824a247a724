import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { builtInRooms, loadRoom } from "../../src/node/desk/rooms.js";
import { Obstacles } from "../../src/world/obstacles.js";
import { parseRoom } from "../../src/world/room-file.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import fc from "fast-check";

const parse = (text) => parseRoom("den.yaml", text);
const SIZE = "size: [2000, 1000]\n";

test("a room needs only a size", () => {
  expect(parse(SIZE)).toMatchObject({ name: "den", start: { x: 1000, y: 500, heading: 0 } });
});

test("a box is placed by its centre, and can be turned", () => {
  const [{ points }] = parse(
    `${SIZE}boxes: [{ at: [500, 500], size: [400, 200], degrees: 90 }]`,
  ).boxes;
  expect(points.map(({ x, y }) => [Math.round(x), Math.round(y)])).toEqual([
    [600, 300],
    [600, 700],
    [400, 700],
    [400, 300],
    [600, 300],
  ]);
});

test("numbers in quotes and no-break spaces are read", () => {
  expect(parse('size:\u00A0["2000",\u00A01000]')).toEqual(parse(SIZE));
});

test("a goal finds its place, however an accent is written", () => {
  const places = "places: [{ name: K\u00FCche, at: [9, 9], radius: 9 }]";
  expect(parse(`${SIZE}${places}\ngoals: { reach: Ku\u0308che }`).goals.reach).toEqual([
    "K\u00FCche",
  ]);
});

test("anchors and empty lists are read", () => {
  const room = parse(
    `${SIZE}walls:\nstart: { at: &door [90, 90] }\nposts: [{ at: *door, radius: 5 }]`,
  );
  expect(room).toMatchObject({ walls: [], posts: [{ x: 90, y: 90 }] });
});

test.each(builtInRooms())("the built-in room %s has space at its start", (name) => {
  const room = loadRoom(name);
  expect(new Obstacles(room).inTheWay(room.start, 200)).toBeUndefined();
});

test.each([
  ["", /den.yaml:1:1: error: a room must be keys and values/],
  ["start: { at: [1, 1] }", /den.yaml:1:1: error: a room needs `size`/],
  ["size: [4, 3]", /den.yaml:1:8: error: width must be a number from 300 to 100000/],
  ["size: [4 m, 3000]", /den.yaml:1:8: .*Leave the unit out/s],
  ["size: [4,000, 3,000]", /den.yaml:1:7: error: `size` must be two numbers in brackets/],
  [`${SIZE}wals: []`, /den.yaml:2:1: error: a room has no `wals`.*Did you mean `walls`/s],
  [
    `${SIZE}posts:\n  - { at: [10, 1200], radius: 5 }`,
    /den.yaml:3:16: error: y must be .* to 1000/,
  ],
  [`${SIZE}posts:\n  - { at: [10, 10] }`, /den.yaml:3:5: error: a post needs `radius`/],
  [`${SIZE}posts: { at: [1, 1] }`, /den.yaml:2:8: error: `posts` must be a list/],
  [`${SIZE}walls: [{ path: [[1, 1]] }]`, /`path` must be a list of 2 or more/],
  [`${SIZE}walls: [{ path: [[1, 1], [1, 1]] }]`, /a path needs two different points/],
  [`${SIZE}tape: [{ path: [[1, 1], [2, 2]], loop: yes }]`, /`loop` must be true or false/],
  [`${SIZE}start: { at: *door }`, /den.yaml:2:14: error: no `&door` comes before this/],
  [`${SIZE}constructor: 1`, /den.yaml:2:1: error: a room has no `constructor`/],
  [`${SIZE}${SIZE}`, /den.yaml:2:1: error: Map keys must be unique/],
  [`${SIZE}tape: [{ at: [500, 500] }]`, /a tape needs `radius`/],
  [`${SIZE}rings: [{ name: a, at: [500, 500], radius: 501 }]`, /a ring must lie within the room/],
  [`${SIZE}goals: { lap: 1 }`, /den.yaml:2:10: error: `goals` has no `lap`.*Did you mean `laps`/s],
  [`${SIZE}goals: { laps: 1 }`, /den.yaml:2:16: error: `laps` needs a tape that is a loop/],
  [`${SIZE}goals: { onLine: 20 }`, /`onLine` needs some tape/],
  [`${SIZE}goals: { within: 20 }`, /`within` is the time for `reach`, `laps` or `push`/],
  [
    `${SIZE}goals: { mayTouch: [wall, cat] }`,
    /den.yaml:2:27: error: .* no solid thing called `cat`/,
  ],
  [`${SIZE}goals: { push: { puck: a } }`, /`push` needs `outOf`/],
  [
    `${SIZE}places: [{ name: dock, at: [9, 9], radius: 9 }]\ngoals: { reach: Dock }`,
    /den.yaml:3:17: error: the room has no place or ring called `Dock`.*Did you mean `dock`/s,
  ],
  [
    `${SIZE}places: [&a { name: dock, at: [9, 9], radius: 9 }, *a]\ngoals: { reach: dock }`,
    /den.yaml:3:17: error: more than one place or ring is called `dock`/,
  ],
  [`${SIZE}posts: [{ name: { toString: 1 }, at: [9, 9], radius: 9 }]`, /`name` must be some text/],
  [`${SIZE}version: 2`, /den.yaml:2:10: error: this Espalier reads rooms of version 1 only/],
])("%j is refused, with its place", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("every mistake is reported once, in one run", () => {
  const text = `${SIZE}posts:\n  - 7\n  - { at: here, radius: -1 }`;
  expect(() => parse(text)).toThrow(/^(?:(?!error).)*(?:error(?:(?!error).)*){3}$/s);
});

const posts = (count, post) =>
  `${SIZE}posts:\n${Array.from({ length: count }, (_, n) => `  - ${post(n)}\n`).join("")}`;

function refusalOf(text) {
  try {
    parse(text);
  } catch (error) {
    return error.message;
  }
}

test("one mistake made 3,000 times is one message", () => {
  const message = refusalOf(posts(3000, () => "{ at: [5, 5], radius: 5 cm }"));
  expect(message.split("\n")).toHaveLength(5);
  expect(message).toContain("Also at 4:27, 5:27, 6:27, 7:27, 8:27 and 2994 more places.");
});

test("of 3,000 different mistakes, ten are shown", () => {
  const message = refusalOf(posts(3000, (n) => `{ at: [5, 5], radius: 5, k${n}: 1 }`));
  expect(message.match(/error:/g)).toHaveLength(10);
});

test("the command says `error:` once", async () => {
  const cwd = folderWith({ "den.yaml": "size: 3", "t.btc": "tree main = Stop" });
  const { stderr } = await espalier(["sim", "t.btc", "--room", "den.yaml"], { cwd });
  expect(stderr).toMatch(/^den.yaml:1:7: error: `size` must be/);
});

test("an unknown name lists the built-in rooms, and a missing file is named", () => {
  expect(() => loadRoom("livingroom")).toThrow(/Did you mean `living-room`\?\nBuilt in: busy, /);
  expect(() => loadRoom("nowhere.yaml")).toThrow(/nowhere.yaml: there is no such file/);
});

test("a room saved by Notepad as UTF-16 reads the same", () => {
  const text = readFileSync("trees/rooms/busy.yaml", "utf8").replaceAll("\n", "\r\n");
  const folder = folderWith({ "busy.yaml": Buffer.from(`\uFEFF${text}`, "utf16le") });
  expect(loadRoom(join(folder, "busy.yaml"))).toEqual(loadRoom("busy"));
});

test("a damaged room gives a room or a message, never a crash", () => {
  const texts = builtInRooms().map((name) => readFileSync(`trees/rooms/${name}.yaml`, "utf8"));
  const junk = fc.string({ unit: fc.constantFrom(..."[]{}:,-*&!?#.0a \n"), maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...texts), fc.nat(), fc.nat(12), junk, (text, at, cut, added) => {
      const place = at % text.length;
      try {
        new Obstacles(parse(text.slice(0, place) + added + text.slice(place + cut)));
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("the room in the manual is a sound one", () => {
  const [, text] = /```yml\n(.*?)```/s.exec(readFileSync("docs/simulator.md", "utf8"));
  const room = parse(text);
  expect(new Obstacles(room).inTheWay(room.start, 80)).toBeUndefined();
});
