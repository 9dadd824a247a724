import { UserError } from "../../base/errors.js";
import { counted, printable } from "../../base/words.js";
import { distance, isWithin } from "../../world/geometry.js";
import type { LapTimer } from "../../world/line.js";
import type { Obstacles } from "../../world/obstacles.js";
import type { Place, Point } from "../../world/room.js";

/** What goals are judged by. */
export interface Progress {
  readonly robot: Point;
  readonly offLineMm: number;
}

export type Goal = { readonly text: string } & (
  | {
      /** Something to be done in time. `shortfall` says how near the robot came. */
      isDone(progress: Progress): boolean;
      shortfall(): string;
    }
  | {
      /** Something to be kept to throughout. This says how it is broken, if it is. */
      breach(progress: Progress): string | undefined;
    }
);

const at = ({ x, y }: Point): string => `at [${Math.round(x)}, ${Math.round(y)}]`;

export function goalsOf(obstacles: Obstacles, lapTimer: LapTimer | undefined): Goal[] {
  const { places, goals } = obstacles.room;
  const { reach, stayIn, onLineMm, laps, push } = goals;
  const placeCalled = (name: string): Place => places.find((place) => place.name === name)!;
  return [
    ...reaching(reach.map(placeCalled)),
    ...push.map(({ puck, place, isInto }) => pushing(obstacles, puck, placeCalled(place), isInto)),
    ...(laps ? [lapping(lapTimer!, laps)] : []),
    ...(stayIn === undefined ? [] : [staying(placeCalled(stayIn))]),
    ...(onLineMm ? [following(onLineMm)] : []),
  ];
}

function reaching(places: readonly Place[]): Goal[] {
  let next = 0;
  return places.map((place, index) => {
    let nearest = Infinity;
    return {
      text: `reach the ${place.name}`,
      isDone({ robot }) {
        if (index !== next) return false;
        nearest = Math.min(nearest, distance(place, robot) - place.radius);
        if (nearest <= 0) next++;
        return nearest <= 0;
      },
      shortfall: () =>
        index === next
          ? `it came no nearer than ${Math.ceil(nearest)} mm`
          : `the ${places[next].name} comes first`,
    };
  });
}

function pushing(obstacles: Obstacles, name: string, place: Place, isInto: boolean): Goal {
  const pucks = (): Point[] => obstacles.pucks.filter((each) => each.name === name);
  const left = (): Point[] => pucks().filter((puck) => isWithin(place, puck) !== isInto);
  const text = `push the ${name} ${isInto ? "into" : "out of"} the ${place.name}`;
  if (left().length === 0) {
    throw new UserError(
      printable(
        `In the room ${obstacles.room.name}, the goal to ${text} is met before the robot moves. Start the ${name} somewhere else.`,
      ),
    );
  }
  const toGo = (puck: Point): number => Math.ceil(Math.abs(distance(place, puck) - place.radius));
  return {
    text,
    isDone: () => left().length === 0,
    shortfall: () => `the ${name} had ${Math.max(...left().map(toGo))} mm to go`,
  };
}

function lapping(timer: LapTimer, laps: number): Goal {
  return {
    text: `do ${counted(laps, "lap")}`,
    isDone: () => timer.lapsMs.length >= laps,
    shortfall: () => `it did ${(Math.floor(100 * timer.laps) / 100).toFixed(2)}`,
  };
}

function staying(place: Place): Goal {
  return {
    text: `stay in the ${place.name}`,
    breach: ({ robot }) => (isWithin(place, robot) ? undefined : `it was outside, ${at(robot)}`),
  };
}

function following(mm: number): Goal {
  return {
    text: `keep within ${mm} mm of the line`,
    breach: ({ robot, offLineMm }) => (offLineMm <= mm ? undefined : `it strayed ${at(robot)}`),
  };
}
