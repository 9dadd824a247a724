import { basename, extname } from "pathe";
import * as v from "valibot";
import { isRecord } from "../base/schema.js";
import { radians, rectangle, rounded, segmentsOf } from "./geometry.js";
import type { Point, Room } from "./room.js";
import { flag, keys, list, number, pair, readYaml, text, type Part } from "./yaml-schema.js";

const VERSION = 1;
const SMALLEST_ROOM_MM = 300;
const LARGEST_MM = 100_000;
const TAPE_WIDTH_MM = 19;
const BATTERY_SECONDS = 1800;

const side = number(SMALLEST_ROOM_MM, LARGEST_MM);
const size = pair({ width: side, height: side });
const length = number(1, LARGEST_MM);
const degrees = number(-360, 360);
const version: Part<string> = (what) =>
  v.pipe(text(what), v.value(`${VERSION}`, `this Espalier reads rooms of version ${VERSION} only`));

function roomWithin([width, height]: readonly number[]) {
  const at: Part<Point> = (what) =>
    v.pipe(
      pair({ x: number(0, width), y: number(0, height) })(what),
      v.transform(([x, y]) => ({ x, y })),
    );
  const path: Part<Point[]> = (what) =>
    v.pipe(
      list(at("a point"), 2)(what),
      v.check((points) => segmentsOf(points).length > 0, "a path needs two different points"),
    );
  const name = text;
  const sides = pair({ width: length, height: length });
  const parts = {
    version,
    start: keys({ at }, { degrees }),
    walls: list(keys({ path }, { name })("a wall")),
    boxes: list(keys({ at, size: sides }, { degrees, name })("a box")),
    posts: list(keys({ at, radius: length }, { name })("a post")),
    movers: list(keys({ path, radius: length, speed: number(0, 10_000) }, { name })("a mover")),
    tape: list(keys({ path }, { width: length, loop: flag, curved: flag })("a tape")),
    places: list(keys({ name, at, radius: length }, { charges: flag })("a place")),
    battery: keys({}, { percent: number(0, 100), seconds: number(1, 1_000_000) }),
  };
  return keys({ size }, parts)("a room");
}

const roomSchema = v.lazy((given) => {
  const stated = v.safeParse(size(""), isRecord(given) && given.size);
  // A wrong size would make every point wrong too.
  const isSized = stated.success && Math.min(...stated.output) > SMALLEST_ROOM_MM;
  return roomWithin(isSized ? stated.output : [LARGEST_MM, LARGEST_MM]);
});

export function parseRoom(file: string, source: string): Room {
  const room = readYaml(file, source, roomSchema);
  const { start, walls = [], boxes = [], posts = [], movers = [], tape = [], places = [] } = room;
  const [width, height] = room.size;
  return {
    name: basename(file, extname(file)),
    width,
    height,
    start: {
      ...(start?.at ?? { x: width / 2, y: height / 2 }),
      heading: radians(start?.degrees ?? 0),
    },
    walls: walls.map(({ name, path }) => ({ name, points: path })),
    boxes: boxes.map(({ name, at, size, degrees = 0 }) => ({
      name,
      points: rectangle({ ...at, heading: radians(degrees) }, ...size),
    })),
    posts: posts.map(({ name, at, radius }) => ({ name, ...at, radius })),
    movers: movers.map(({ name, path, radius, speed }) => ({ name, points: path, radius, speed })),
    tape: tape.map(({ path, width = TAPE_WIDTH_MM, loop = false, curved }) => {
      const points = loop ? [...path, path[0]] : path;
      return { points: curved ? rounded(points, loop) : points, width };
    }),
    places: places.map(({ name, at, radius, charges = false }) => ({
      name,
      ...at,
      radius,
      charges,
    })),
    battery: { percent: 100, seconds: BATTERY_SECONDS, ...room.battery },
  };
}
