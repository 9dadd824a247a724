import type { Disc, Point, Pose } from "./room.js";

export interface Segment {
  readonly from: Point;
  readonly to: Point;
}

export function radians(degrees: number): number {
  return (degrees * Math.PI) / 180;
}

export function degrees(angle: number): number {
  return (angle * 180) / Math.PI;
}

/** The same direction, from -π to π. */
export function wrapAngle(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function distance(a: Point, b: Point): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

export function direction(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/** How far to the left of straight ahead a point lies. */
export function bearing(pose: Pose, point: Point): number {
  return wrapAngle(direction(pose, point) - pose.heading);
}

export function between(from: Point, to: Point, fraction: number): Point {
  return { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction };
}

/** Where something is in the room, given where it is on a carrier that has this pose. */
export function carried(pose: Pose, { x, y, heading }: Pose): Pose {
  const cos = Math.cos(pose.heading);
  const sin = Math.sin(pose.heading);
  return {
    x: pose.x + x * cos - y * sin,
    y: pose.y + x * sin + y * cos,
    heading: pose.heading + heading,
  };
}

export function rectangle(centre: Pose, width: number, height: number): Point[] {
  const corner = (across: number, up: number): Point => {
    const { x, y } = carried(centre, { x: (across * width) / 2, y: (up * height) / 2, heading: 0 });
    return { x, y };
  };
  return [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1), corner(-1, -1)];
}

/** How far a circle's outline may be from true. */
const ROUNDNESS_MM = 0.25;

/** A closed outline that goes anticlockwise. */
export function circle({ x, y, radius }: Disc): Point[] {
  const sides = Math.ceil(Math.PI / Math.acos(1 - ROUNDNESS_MM / radius));
  return Array.from({ length: sides + 1 }, (_, side) => {
    const angle = (2 * Math.PI * (side % sides)) / sides;
    return { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) };
  });
}

export function isWithin(disc: Disc, point: Point): boolean {
  return distance(disc, point) <= disc.radius;
}

export function segmentsOf(points: readonly Point[]): Segment[] {
  return points
    .slice(1)
    .map((to, index) => ({ from: points[index], to }))
    .filter(({ from, to }) => distance(from, to) > 0);
}

export function lengthOf(path: readonly Segment[]): number {
  return path.reduce((sum, { from, to }) => sum + distance(from, to), 0);
}

/** The pose of something that has gone this far along a path, starting again at its end. */
export function along(path: readonly Segment[], travelled: number): Pose {
  let left = travelled % lengthOf(path);
  for (const { from, to } of path) {
    const length = distance(from, to);
    if (left < length) return { ...between(from, to, left / length), heading: direction(from, to) };
    left -= length;
  }
  return along(path, 0);
}

export function nearestOnSegment({ from, to }: Segment, point: Point): Point {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const fraction = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy);
  return between(from, to, clamp(fraction, 0, 1));
}

/** How far a ray goes before it meets a segment, or Infinity. */
export function rayToSegment(ray: Pose, { from, to }: Segment): number {
  const cos = Math.cos(ray.heading);
  const sin = Math.sin(ray.heading);
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const cross = cos * dy - sin * dx;
  const range = ((from.x - ray.x) * dy - (from.y - ray.y) * dx) / cross;
  const fraction = ((from.x - ray.x) * sin - (from.y - ray.y) * cos) / cross;
  return range >= 0 && fraction >= 0 && fraction <= 1 ? range : Infinity;
}

/** How far a ray goes before it meets a disc, or Infinity. From inside, it is 0. */
export function rayToDisc(ray: Pose, disc: Disc): number {
  const centre = distance(ray, disc);
  if (centre <= disc.radius) return 0;
  const ahead = (disc.x - ray.x) * Math.cos(ray.heading) + (disc.y - ray.y) * Math.sin(ray.heading);
  const halfChordSquared = disc.radius ** 2 - (centre ** 2 - ahead ** 2);
  return ahead > 0 && halfChordSquared >= 0 ? ahead - Math.sqrt(halfChordSquared) : Infinity;
}

export function isInside(outline: readonly Point[], { x, y }: Point): boolean {
  const crossings = segmentsOf(outline).filter(
    ({ from, to }) =>
      from.y > y !== to.y > y && between(from, to, (y - from.y) / (to.y - from.y)).x > x,
  );
  return crossings.length % 2 === 1;
}

const ROUNDING_PASSES = 3;

/** Turns a path's corners into curves, by cutting each corner again and again. */
export function rounded(points: readonly Point[], isLoop: boolean): Point[] {
  let path = [...points];
  for (let pass = 0; pass < ROUNDING_PASSES; pass++) {
    const cut = segmentsOf(path).flatMap(({ from, to }) => [
      between(from, to, 0.25),
      between(from, to, 0.75),
    ]);
    path = isLoop ? [...cut, cut[0]] : [path[0], ...cut, path[path.length - 1]];
  }
  return path;
}
