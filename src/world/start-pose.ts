import type { Pose } from "./room.js";
import { along, distance, lengthOf } from "./geometry.js";
import { UserError } from "../base/errors.js";
import { printable } from "../base/words.js";
import { lineOf } from "./line.js";
import type { Obstacles } from "./obstacles.js";
import type { Random } from "./random.js";

/** The free floor round a robot that is put down at random. */
const ELBOW_ROOM_MM = 150;
/** It will do in a ring that is too small for more. */
const LEAST_ROOM_MM = 20;
const TRIES = 10_000;

export function statedStart(obstacles: Obstacles, radius: number): Pose {
  const { name, start } = obstacles.room;
  const obstacle = obstacles.inTheWay(start, radius);
  if (obstacle === undefined) return start;
  throw new UserError(
    `In the room ${name}, a robot of radius ${radius} mm cannot start at [${start.x}, ${start.y}]: ` +
      `the ${obstacle} is in the way. Give the room another \`start\`.`,
  );
}

/**
 * Anywhere free and facing any way or, in a room with tape, anywhere along the tape. It is well
 * inside any place that the robot must stay in.
 */
export function randomStart(obstacles: Obstacles, radius: number, random: Random): Pose {
  const { name, width, height, places, goals } = obstacles.room;
  const line = lineOf(obstacles.room);
  const home = places.find((place) => place.name === goals.stayIn);
  const within = (middle: number | undefined, side: number): number =>
    home ? middle! + random.between(-home.radius, home.radius) : random.between(0, side);
  const margins = home ? [ELBOW_ROOM_MM, LEAST_ROOM_MM] : [ELBOW_ROOM_MM];
  for (const margin of margins) {
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const pose =
        line.length > 0
          ? along(line, random.between(0, lengthOf(line)))
          : {
              x: within(home?.x, width),
              y: within(home?.y, height),
              heading: random.between(-Math.PI, Math.PI),
            };
      if (home && distance(home, pose) + radius + margin > home.radius) continue;
      if (obstacles.inTheWay(pose, radius + margin) === undefined) return pose;
    }
  }
  const where = home ? `, ${line.length > 0 ? "on the tape and " : ""}inside the ${home.name}` : "";
  throw new UserError(
    printable(
      `The room ${name} is too crowded for a random start, which needs ${margins.at(-1)} mm of free floor round the robot${where}.`,
    ),
  );
}
