import { between, direction, distance, radians, wrapAngle } from "./geometry.js";
import type { Disc, Point, Puck } from "./room.js";

/** A puck that is pushed this squarely is carried along. Any other slides off to the side. */
const GRIP = radians(30);

/**
 * Where the pucks are once a disc has moved to `to`, pushing them, and they each other. It is
 * undefined if one is jammed. `clearance` is the distance to the nearest thing that does not give way.
 */
export function pushed(
  pucks: readonly Puck[],
  pusher: Disc,
  to: Point,
  clearance: (at: Point) => number,
): readonly Puck[] | undefined {
  const after = [...pucks];

  function push(from: Disc, to: Point, behind: readonly number[]): boolean {
    return after.every((puck, index) => {
      const [reach, gap] = [from.radius + puck.radius, distance(to, puck)];
      if (gap >= reach || gap >= distance(from, puck) || behind.includes(index)) return true;
      const isGripped = Math.abs(wrapAngle(direction(from, puck) - direction(from, to))) <= GRIP;
      const towards = isGripped ? { x: puck.x + to.x - from.x, y: puck.y + to.y - from.y } : puck;
      const landing = between(to, towards, reach / distance(to, towards));
      const room = clearance(landing);
      if (room < puck.radius && room < clearance(puck)) return false;
      after[index] = { ...puck, ...landing };
      return push(puck, landing, [...behind, index]);
    });
  }

  return push(pusher, to, []) ? after : undefined;
}
