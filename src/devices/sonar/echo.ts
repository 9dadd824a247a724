import type { Disc, Pose } from "../../world/room.js";
import {
  bearing,
  clamp,
  direction,
  distance,
  nearestOnSegment,
  radians,
  rayToDisc,
  rayToSegment,
  type Segment,
} from "../../world/geometry.js";
import type { Obstacles } from "../../world/obstacles.js";
import type { Random } from "../../world/random.js";

/** From a sonar's axis to the edge of its cone. */
export const HALF_CONE = radians(15);
const NEAREST_MM = 20;
const FARTHEST_MM = 4000;
/** Sound that meets a surface this squarely always comes back, and from `GLANCING` never. */
const SQUARE = radians(20);
const GLANCING = radians(40);
/** An edge scatters a little sound every way, which is heard only from nearby. */
const EDGE_CHANCE = 0.8;
const EDGE_REACH_MM = 1500;
const DROPOUT_CHANCE = 0.02;
const NOISE_MM = 3;
const NOISE_SHARE = 0.005;
/** Keeps a surface from hiding itself through rounding. */
const SLACK_MM = 1;

interface Reflection {
  readonly heading: number;
  readonly range: number;
  readonly chance: number;
}

/** The distance that one ping measures, or undefined if no echo comes back. */
export function ping(sonar: Pose, obstacles: Obstacles, random: Random): number | undefined {
  if (random.chance(DROPOUT_CHANCE)) return undefined;
  const reflections: Reflection[] = [];
  for (const face of obstacles.faces) reflections.push(...fromFace(sonar, face));
  for (const disc of obstacles.discs) reflections.push(fromDisc(sonar, disc));

  const isInSight = ({ heading, range }: Reflection): boolean =>
    obstacles.rangeAlong({ x: sonar.x, y: sonar.y, heading }) > range - SLACK_MM;
  const heard = reflections
    .filter(({ range, chance }) => range <= FARTHEST_MM && chance > 0)
    .sort((a, b) => a.range - b.range)
    .find((reflection) => random.chance(reflection.chance) && isInSight(reflection));
  if (!heard) return undefined;
  return Math.max(NEAREST_MM, heard.range + random.normal(NOISE_MM + NOISE_SHARE * heard.range));
}

/** The ray in the cone that comes nearest to a bearing. */
function rayTowards(sonar: Pose, wanted: number): Pose {
  return { x: sonar.x, y: sonar.y, heading: sonar.heading + clamp(wanted, -HALF_CONE, HALF_CONE) };
}

/** `cosine` is of the angle between the ray and the surface's normal. */
function chanceOfReturn(cosine: number): number {
  return clamp((GLANCING - Math.acos(Math.min(1, cosine))) / (GLANCING - SQUARE), 0, 1);
}

function fromFace(sonar: Pose, face: Segment): Reflection[] {
  const squareness = (heading: number): number =>
    chanceOfReturn(Math.abs(Math.sin(heading - direction(face.from, face.to))));
  const nearest = nearestOnSegment(face, sonar);
  const wanted = bearing(sonar, nearest);
  const ray = rayTowards(sonar, wanted);
  const range = Math.abs(wanted) <= HALF_CONE ? distance(sonar, nearest) : rayToSegment(ray, face);
  const reflections: Reflection[] = [];
  if (range < Infinity) {
    reflections.push({ heading: ray.heading, range, chance: squareness(ray.heading) });
  }
  for (const edge of [face.from, face.to]) {
    const reach = distance(sonar, edge);
    if (reach < EDGE_REACH_MM && Math.abs(bearing(sonar, edge)) <= HALF_CONE) {
      // Two faces meet at a corner, and each brings half of its chance.
      const chance = (EDGE_CHANCE / 2) * (1 - reach / EDGE_REACH_MM);
      reflections.push({ heading: direction(sonar, edge), range: reach, chance });
    }
  }
  return reflections;
}

function fromDisc(sonar: Pose, disc: Disc): Reflection {
  const ray = rayTowards(sonar, bearing(sonar, disc));
  const offCentre = (distance(sonar, disc) * Math.sin(bearing(ray, disc))) / disc.radius;
  const chance = chanceOfReturn(Math.sqrt(Math.max(0, 1 - offCentre ** 2)));
  return { heading: ray.heading, range: rayToDisc(ray, disc), chance };
}
