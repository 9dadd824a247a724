/** The tape that a robot is meant to follow. */

import { distance, lengthOf, nearestOnSegment, segmentsOf, type Segment } from "./geometry.js";
import type { Point, Room, Tape } from "./room.js";

/** A robot that is farther than this from the tape gets no further round it. */
const NEAR_MM = 150;
/** Nor does one that joins it again more than this far along. */
const LONGEST_CUT_MM = 400;

export function lineOf({ tape }: Room): Segment[] {
  return tape.flatMap(({ points, isBorder }) => (isBorder ? [] : segmentsOf(points)));
}

export function distanceFrom(line: readonly Segment[], point: Point): number {
  let least = Infinity;
  for (const strip of line)
    least = Math.min(least, distance(point, nearestOnSegment(strip, point)));
  return least;
}

/** The first tape that ends where it began. */
export function circuitOf({ tape }: Room): Tape | undefined {
  return tape.find(
    ({ points, isBorder }) => !isBorder && distance(points[0], points.at(-1)!) === 0,
  );
}

/** Times laps, either way round, from where the robot first meets the tape. */
export class LapTimer {
  readonly lapsMs: number[] = [];
  private readonly strips: (Segment & { readonly startMm: number })[];
  private readonly lengthMm: number;
  /** How far along the tape it was last seen. */
  private placeMm: number | undefined;
  private coveredMm = 0;
  private lapBeganMs = 0;

  constructor({ points }: Tape) {
    const segments = segmentsOf(points);
    this.lengthMm = lengthOf(segments);
    let mm = 0;
    this.strips = segments.map(({ from, to }) => {
      const startMm = mm;
      mm += distance(from, to);
      return { from, to, startMm };
    });
  }

  /** Laps done, with the part of the one under way. */
  get laps(): number {
    return Math.abs(this.coveredMm) / this.lengthMm;
  }

  see(robot: Point, ms: number): void {
    const found = this.placeOf(robot);
    if (found === undefined) return;
    if (this.placeMm === undefined) this.lapBeganMs = ms;
    this.coveredMm += this.wayTo(found);
    this.placeMm = found;
    if (this.laps < this.lapsMs.length + 1) return;
    this.lapsMs.push(Math.round(ms - this.lapBeganMs));
    this.lapBeganMs = ms;
  }

  /** Only tape close to the last place counts, so neither a crossing nor a short cut misleads it. */
  private placeOf(robot: Point): number | undefined {
    const longestCut = Math.min(LONGEST_CUT_MM, this.lengthMm / 4);
    let least = Math.min(NEAR_MM, this.lengthMm / 16);
    let found: number | undefined;
    for (const strip of this.strips) {
      const point = nearestOnSegment(strip, robot);
      const gap = distance(point, robot);
      if (gap >= least) continue;
      const place = strip.startMm + distance(strip.from, point);
      if (Math.abs(this.wayTo(place)) <= longestCut) [least, found] = [gap, place];
    }
    return found;
  }

  /** The shorter way along the tape, negative if that is backwards. */
  private wayTo(place: number): number {
    const ahead = place - (this.placeMm ?? place);
    return ahead - this.lengthMm * Math.round(ahead / this.lengthMm);
  }
}
