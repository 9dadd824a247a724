import { basename, extname } from "pathe";
import * as v from "valibot";
import { isRecord } from "../base/schema.js";
import { circle, radians, rectangle, rounded, segmentsOf } from "./geometry.js";
import { goalsIn } from "./goals-file.js";
import type { Goals, Point, Room } from "./room.js";
import { byKey, flag, keys, list, number, pair, readYaml, text, type Part } from "./yaml-schema.js";

const VERSION = 1;
const SMALLEST_ROOM_MM = 300;
const LARGEST_MM = 100_000;
const TAPE_WIDTH_MM = 19;
const BORDER_WIDTH_MM = 50;
/** Anything smaller could be pushed through a wall in one step. */
const SMALLEST_PUCK_MM = 10;
const BATTERY_SECONDS = 1800;
const NO_GOALS: Goals = { reach: [], push: [], mayTouch: [] };

const side = number(SMALLEST_ROOM_MM, LARGEST_MM);
const size = pair({ width: side, height: side });
const length = number(1, LARGEST_MM);
const degrees = number(-360, 360);
const version: Part<string> = (what) =>
  v.pipe(text(what), v.value(`${VERSION}`, `this Espalier reads rooms of version ${VERSION} only`));

function roomWithin([width, height]: readonly number[], given: unknown) {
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
  const fits =
    <Round extends { at: Point; radius: number }>(round: Part<Round>): Part<Round> =>
    (what) =>
      v.pipe(
        round(what),
        v.check(
          ({ at: { x, y }, radius }) => radius <= Math.min(x, y, width - x, height - y),
          `${what} must lie within the room`,
        ),
      );
  const strip = keys({ path }, { width: length, loop: flag, curved: flag });
  const round = fits(keys({ at, radius: length }, { width: length }));
  const parts = {
    version,
    start: keys({ at }, { degrees }),
    walls: list(keys({ path }, { name })("a wall")),
    boxes: list(keys({ at, size: sides }, { degrees, name })("a box")),
    posts: list(keys({ at, radius: length }, { name })("a post")),
    movers: list(keys({ path, radius: length, speed: number(0, 10_000) }, { name })("a mover")),
    pucks: list(
      fits(keys({ name, at, radius: number(SMALLEST_PUCK_MM, LARGEST_MM) }, {}))("a puck"),
    ),
    tape: list(byKey("at", round, strip)("a tape")),
    rings: list(fits(keys({ name, at, radius: length }, { width: length }))("a ring")),
    places: list(keys({ name, at, radius: length }, { charges: flag })("a place")),
    battery: keys({}, { percent: number(0, 100), seconds: number(1, 1_000_000) }),
    goals: goalsIn(given),
  };
  return keys({ size }, parts)("a room");
}

const roomSchema = v.lazy((given) => {
  const stated = v.safeParse(size(""), isRecord(given) && given.size);
  // A wrong size would make every point wrong too.
  const isSized = stated.success && Math.min(...stated.output) > SMALLEST_ROOM_MM;
  return roomWithin(isSized ? stated.output : [LARGEST_MM, LARGEST_MM], given);
});

export function parseRoom(file: string, source: string): Room {
  const room = readYaml(file, source, roomSchema);
  const { start, walls = [], boxes = [], posts = [], movers = [], tape = [], places = [] } = room;
  const { pucks = [], rings = [], goals = NO_GOALS } = room;
  const [width, height] = room.size;
  const strips = tape.map(({ width = TAPE_WIDTH_MM, ...shape }) => {
    if ("at" in shape) return { points: circle({ ...shape.at, radius: shape.radius }), width };
    const { path, loop = false, curved } = shape;
    const points = loop ? [...path, path[0]] : path;
    return { points: curved ? rounded(points, loop) : points, width };
  });
  const borders = rings.map(({ at, radius, width: wanted = BORDER_WIDTH_MM }) => {
    const width = Math.min(wanted, radius);
    return { points: circle({ ...at, radius: radius - width / 2 }), width, isBorder: true };
  });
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
    pucks: pucks.map(({ name, at, radius }) => ({ name, ...at, radius })),
    tape: [...strips, ...borders],
    places: [...places, ...rings].map(({ name, at, radius, ...rest }) => ({
      name,
      ...at,
      radius,
      charges: "charges" in rest && rest.charges === true,
    })),
    goals,
    battery: { percent: 100, seconds: BATTERY_SECONDS, ...room.battery },
  };
}
