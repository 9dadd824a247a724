import { paint, type Style } from "./terminal.js";
import type { World } from "../desk/scene.js";
import type { Disc, Point, Pose } from "../world/room.js";
import { between, carried, distance, rectangle, segmentsOf, wrapAngle } from "../world/geometry.js";

/** A Braille character is two dots by four, and so its dots are about as far apart each way. */
const DOT_BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
];
const BLANK_BRAILLE = 0x2800;
const ARROWS = "→↗↑↖←↙↓↘";
const CIRCLE_SIDES = 32;

export interface RoomMoment {
  readonly pose: Pose;
  readonly trail: readonly Point[];
  readonly movers: readonly Disc[];
  readonly collisions: readonly Point[];
  /** Each cone's reading, or undefined with nothing in range. */
  readonly ranges: readonly (number | undefined)[];
  readonly coneTurns?: readonly number[];
}

export interface TextArea {
  readonly width: number;
  readonly height: number;
  readonly colour: boolean;
}

/** The room from above, for a terminal. Every line is `columns` wide. */
export function roomLines(
  { room, robotRadius, cones }: World,
  { pose, trail, movers, collisions, ranges, coneTurns }: RoomMoment,
  area: TextArea,
): { lines: string[]; columns: number } {
  const canvas = new DotCanvas(room.width, room.height, area);
  for (const place of room.places) canvas.circle(place, "green");
  for (const { points } of room.tape) canvas.path(points, "yellow");
  for (const point of trail) canvas.dot(point, "blue");
  ranges.forEach((range, index) => {
    if (range === undefined) return;
    const mount = carried(pose, cones[index].mount);
    const axis = mount.heading + (coneTurns?.[index] ?? 0);
    const angles = [-1, -0.5, 0, 0.5, 1].map((share) => axis + share * cones[index].halfAngle);
    canvas.path(
      angles.map((angle) => outFrom(mount, angle, range)),
      "cyan",
    );
  });
  const middle = { x: room.width / 2, y: room.height / 2, heading: 0 };
  canvas.path(rectangle(middle, room.width, room.height));
  for (const { points } of [...room.walls, ...room.boxes]) canvas.path(points);
  for (const post of room.posts) canvas.circle(post);
  for (const mover of movers) canvas.circle(mover, "magenta");
  for (const point of collisions) canvas.stamp(point, "✗", ["bold", "red"]);
  canvas.circle({ ...pose, radius: robotRadius }, "yellowBright");
  const arrow = ARROWS.at(Math.round(wrapAngle(pose.heading) / (Math.PI / 4)))!;
  canvas.stamp(pose, arrow, ["bold", "yellowBright"]);
  return { lines: canvas.lines(area.colour), columns: canvas.columns };
}

function outFrom({ x, y }: Point, angle: number, range: number): Point {
  return { x: x + range * Math.cos(angle), y: y + range * Math.sin(angle) };
}

interface Cell {
  dots: number;
  stamp?: string;
  style?: Style;
}

/** A cell takes the style of whatever was drawn on it last. */
class DotCanvas {
  readonly columns: number;
  private readonly cells: Cell[][];
  private readonly mmPerDot: number;

  constructor(
    widthMm: number,
    private readonly heightMm: number,
    { width, height }: TextArea,
  ) {
    this.mmPerDot = Math.max(widthMm / (2 * width - 1), heightMm / (4 * height - 1));
    this.columns = Math.floor(Math.round(widthMm / this.mmPerDot) / 2) + 1;
    this.cells = Array.from(
      { length: Math.floor(Math.round(heightMm / this.mmPerDot) / 4) + 1 },
      () => Array.from({ length: this.columns }, () => ({ dots: 0 })),
    );
  }

  dot(point: Point, style?: Style): void {
    const [cell, bit] = this.locate(point);
    if (!cell) return;
    cell.dots |= bit;
    if (!cell.stamp) cell.style = style;
  }

  stamp(point: Point, stamp: string, style: Style): void {
    const [cell] = this.locate(point);
    if (cell) Object.assign(cell, { stamp, style });
  }

  path(points: readonly Point[], style?: Style): void {
    for (const { from, to } of segmentsOf(points)) {
      const steps = Math.ceil(distance(from, to) / this.mmPerDot);
      for (let step = 0; step <= steps; step++) this.dot(between(from, to, step / steps), style);
    }
  }

  circle(disc: Disc, style?: Style): void {
    const corner = (side: number): Point =>
      outFrom(disc, (2 * Math.PI * side) / CIRCLE_SIDES, disc.radius);
    this.path(
      Array.from({ length: CIRCLE_SIDES + 1 }, (_, side) => corner(side)),
      style,
    );
  }

  lines(colour: boolean): string[] {
    const draw = ({ dots, stamp, style }: Cell): string =>
      dots || stamp
        ? paint(stamp ?? String.fromCharCode(BLANK_BRAILLE + dots), style, colour)
        : " ";
    return this.cells.map((row) => row.map(draw).join(""));
  }

  private locate({ x, y }: Point): [cell: Cell | undefined, bit: number] {
    const across = Math.round(x / this.mmPerDot);
    const down = Math.round((this.heightMm - y) / this.mmPerDot);
    return [this.cells[down >> 2]?.[across >> 1], DOT_BITS[down & 3][across & 1]];
  }
}
