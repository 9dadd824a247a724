import type { Disc } from "./room.js";
import type { Chassis } from "./chassis.js";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/words.js";
import { bearing, degrees, distance, isWithin } from "./geometry.js";
import type { Obstacles } from "./obstacles.js";

/** What a simulated extension of `IRobot` can ask about the room's places, movers, posts and pucks. */
export interface Surroundings {
  /** Whole millimetres from the robot's centre to the thing's centre. */
  distanceTo(name: string): number;
  /** Whole degrees to the left of straight ahead, from -180 to 180. */
  bearingTo(name: string): number;
  /** Whether the robot's centre is within the thing's radius. */
  isAt(name: string): boolean;
}

export function surroundingsOf(chassis: Chassis, obstacles: Obstacles): Surroundings {
  const find = (name: string): Disc => {
    const things = [
      ...obstacles.room.places,
      ...obstacles.movers,
      ...obstacles.posts,
      ...obstacles.pucks,
    ];
    const thing = things.find((each) => each.name === name);
    if (thing) return thing;
    const names = things.map((each) => each.name);
    const hint = didYouMean(name, names) ?? "Add one, or choose another room.";
    throw new UserError(`the room ${obstacles.room.name} has no place called \`${name}\`. ${hint}`);
  };
  return {
    distanceTo: (name) => Math.round(distance(chassis.pose, find(name))),
    bearingTo: (name) => Math.round(degrees(bearing(chassis.pose, find(name)))),
    isAt: (name) => isWithin(find(name), chassis.pose),
  };
}
