import type { Disc, Point, Pose, Puck, Room } from "./room.js";
import {
  along,
  between,
  distance,
  isInside,
  nearestOnSegment,
  rayToDisc,
  rayToSegment,
  rectangle,
  segmentsOf,
  type Segment,
} from "./geometry.js";
import { pushed } from "./pushing.js";

export interface Nearest {
  readonly name: string;
  /** The nearest point of its surface. */
  readonly point: Point;
  /** Negative from inside a disc. */
  readonly distance: number;
}

type Named<Shape> = Shape & { readonly name: string };

/** Everything solid in a room, at one moment. */
export class Obstacles {
  readonly faces: readonly Named<Segment>[];
  readonly posts: readonly Named<Disc>[];
  movers: readonly Named<Disc>[] = [];
  pucks: readonly Puck[];
  private readonly routes: readonly Segment[][];

  constructor(readonly room: Room) {
    const { width, height, walls, boxes, posts, movers } = room;
    const edge = rectangle({ x: width / 2, y: height / 2, heading: 0 }, width, height);
    const facesOf = (points: readonly Point[], name: string): Named<Segment>[] =>
      segmentsOf(points).map(({ from, to }) => ({ from, to, name }));
    this.faces = [
      ...facesOf(edge, "wall"),
      ...walls.flatMap(({ points, name }) => facesOf(points, name ?? "wall")),
      ...boxes.flatMap(({ points, name }) => facesOf(points, name ?? "box")),
    ];
    this.posts = posts.map(({ x, y, radius, name }) => ({ x, y, radius, name: name ?? "post" }));
    this.pucks = room.pucks;
    this.routes = movers.map(({ points }) => segmentsOf([...points, points[0]]));
    this.moveTo(0);
  }

  get discs(): Named<Disc>[] {
    return [...this.posts, ...this.movers, ...this.pucks];
  }

  /** Moves the pucks out of a disc's way. It is false, and none moves, if one of them is jammed. */
  push(pusher: Disc, to: Point): boolean {
    if (this.pucks.length === 0) return true;
    const clearance = (at: Point): number =>
      Math.min(this.nearestFixed(at).distance, this.nearestMover(at).distance);
    const after = pushed(this.pucks, pusher, to, clearance);
    if (after) this.pucks = after;
    return after !== undefined;
  }

  moveTo(ms: number): void {
    this.movers = this.room.movers.map(({ radius, speed, name }, index) => {
      const { x, y } = along(this.routes[index], (speed * ms) / 1000);
      return { x, y, radius, name: name ?? "mover" };
    });
  }

  nearestFixed(to: Point): Nearest {
    return nearestOf(this.posts, this.faces, to);
  }

  nearestApartFrom(names: readonly string[], to: Point): Nearest {
    const counts = ({ name }: Named<unknown>): boolean => !names.includes(name);
    return nearestOf(this.discs.filter(counts), this.faces.filter(counts), to);
  }

  nearestMover(to: Point): Nearest {
    return nearestDisc(this.movers, to);
  }

  nearestPuck(to: Point): Nearest {
    return nearestDisc(this.pucks, to);
  }

  /** How far a ray goes before it meets something. */
  rangeAlong(ray: Pose): number {
    return [
      ...this.faces.map((face) => rayToSegment(ray, face)),
      ...this.discs.map((disc) => rayToDisc(ray, disc)),
    ].reduce((nearest, range) => Math.min(nearest, range));
  }

  /** The name of whatever leaves no space for a disc of this radius here, if anything does. */
  inTheWay(at: Point, radius: number): string | undefined {
    const { width, height, boxes } = this.room;
    if (at.x < 0 || at.y < 0 || at.x > width || at.y > height) return "wall";
    const box = boxes.find(({ points }) => isInside(points, at));
    if (box) return box.name ?? "box";
    return [this.nearestFixed(at), nearestDisc(this.discs, at)].find((it) => it.distance < radius)
      ?.name;
  }
}

function nearestOf(
  discs: readonly Named<Disc>[],
  faces: readonly Named<Segment>[],
  to: Point,
): Nearest {
  let nearest = nearestDisc(discs, to);
  for (const face of faces) {
    const point = nearestOnSegment(face, to);
    const gap = distance(point, to);
    if (gap < nearest.distance) nearest = { name: face.name, point, distance: gap };
  }
  return nearest;
}

function nearestDisc(discs: readonly Named<Disc>[], to: Point): Nearest {
  let nearest: Nearest = { name: "", point: to, distance: Infinity };
  for (const disc of discs) {
    const centre = distance(disc, to);
    if (centre - disc.radius < nearest.distance) {
      const point = centre > 0 ? between(disc, to, disc.radius / centre) : to;
      nearest = { name: disc.name, point, distance: centre - disc.radius };
    }
  }
  return nearest;
}
