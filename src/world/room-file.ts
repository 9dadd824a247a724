import { basename, extname } from "pathe";
import { radians, rectangle, rounded, segmentsOf } from "./geometry.js";
import type { Disc, Mover, Outline, Place, Point, Room, Tape } from "./room.js";
import { YamlFile, type Field } from "./yaml-fields.js";

const VERSION = 1;
const SMALLEST_ROOM_MM = 300;
const LARGEST_MM = 100_000;
const TAPE_WIDTH_MM = 19;
const BATTERY_SECONDS = 1800;

export function parseRoom(file: string, text: string): Room {
  const yaml = new YamlFile(file, text, "a room");
  const fields = yaml.root.record(
    ["size"],
    ["version", "start", "walls", "boxes", "posts", "movers", "tape", "places", "battery"],
  );
  if (fields.version && fields.version.text() !== String(VERSION)) {
    fields.version.report(`this Espalier reads rooms of version ${VERSION} only`);
  }
  const [width, height] = fields.size
    .pair("width", "height")
    .map((side) => side.number(SMALLEST_ROOM_MM, LARGEST_MM));
  // A wrong size would make every point wrong too.
  const isSized = Math.min(width, height) > SMALLEST_ROOM_MM;
  const read = isSized ? new PartReader(width, height) : new PartReader(LARGEST_MM, LARGEST_MM);
  const start = fields.start?.record(["at"], ["degrees"]);
  const battery = fields.battery?.record([], ["percent", "seconds"]);
  const room: Room = {
    name: basename(file, extname(file)),
    width,
    height,
    start: {
      ...(start ? read.point(start.at) : { x: width / 2, y: height / 2 }),
      heading: angle(start?.degrees),
    },
    walls: fields.walls?.list("a wall").map((field) => read.wall(field)) ?? [],
    boxes: fields.boxes?.list("a box").map((field) => read.box(field)) ?? [],
    posts: fields.posts?.list("a post").map((field) => read.post(field)) ?? [],
    movers: fields.movers?.list("a mover").map((field) => read.mover(field)) ?? [],
    tape: fields.tape?.list("a tape").map((field) => read.tape(field)) ?? [],
    places: fields.places?.list("a place").map((field) => read.place(field)) ?? [],
    battery: {
      percent: battery?.percent?.number(0, 100) ?? 100,
      seconds: battery?.seconds?.number(1, 1_000_000) ?? BATTERY_SECONDS,
    },
  };
  yaml.throwErrors();
  return room;
}

function angle(degrees: Field | undefined): number {
  return radians(degrees?.number(-360, 360) ?? 0);
}

function length(field: Field): number {
  return field.number(1, LARGEST_MM);
}

/** Reads the things in a room of a known size. */
class PartReader {
  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {}

  point(field: Field): Point {
    const [x, y] = field.pair("x", "y");
    return { x: x.number(0, this.width), y: y.number(0, this.height) };
  }

  wall(field: Field): Outline {
    const { path, name } = field.record(["path"], ["name"]);
    return { name: name?.text(), points: this.path(path) };
  }

  box(field: Field): Outline {
    const { at, size, degrees, name } = field.record(["at", "size"], ["degrees", "name"]);
    const [width, height] = size.pair("width", "height").map(length);
    const centre = { ...this.point(at), heading: angle(degrees) };
    return { name: name?.text(), points: rectangle(centre, width, height) };
  }

  post(field: Field): Disc {
    const { at, radius, name } = field.record(["at", "radius"], ["name"]);
    return { name: name?.text(), ...this.point(at), radius: length(radius) };
  }

  mover(field: Field): Mover {
    const { path, radius, speed, name } = field.record(["path", "radius", "speed"], ["name"]);
    return {
      name: name?.text(),
      points: this.path(path),
      radius: length(radius),
      speed: speed.number(0, 10_000),
    };
  }

  tape(field: Field): Tape {
    const { path, width, loop, curved } = field.record(["path"], ["width", "loop", "curved"]);
    const isLoop = loop?.flag() ?? false;
    const points = this.path(path);
    if (isLoop) points.push(points[0]);
    return {
      points: curved?.flag() ? rounded(points, isLoop) : points,
      width: width ? length(width) : TAPE_WIDTH_MM,
    };
  }

  place(field: Field): Place {
    const { name, at, radius, charges } = field.record(["name", "at", "radius"], ["charges"]);
    return {
      name: name.text(),
      ...this.point(at),
      radius: length(radius),
      charges: charges?.flag() ?? false,
    };
  }

  private path(field: Field): Point[] {
    const points = field.list("a point", 2).map((point) => this.point(point));
    if (segmentsOf(points).length === 0) field.reportIfSound("a path needs two different points");
    return points;
  }
}
