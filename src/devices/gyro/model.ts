import { degrees } from "../../world/geometry.js";
import type { Habitat, Model } from "../device.js";

/** In degrees a second: the most that is left of the bias, once it has been measured at rest. */
const MOST_DRIFT = 0.05;
/** Of one reading, likewise. */
const NOISE = 0.05;

/** A gyro that has lain still for long enough before the start. */
export function gyroModel(name: string, { chassis, random, now }: Habitat): Model {
  const drift = random.between(-MOST_DRIFT, MOST_DRIFT);
  let [heading, rate, turned, lastMs] = [0, 0, 0, 0];
  return {
    read(channel) {
      const seconds = (now() - lastMs) / 1000;
      if (seconds > 0) {
        rate = degrees(chassis.turned - turned) / seconds + drift + random.normal(NOISE);
        heading += rate * seconds;
        [turned, lastMs] = [chassis.turned, now()];
      }
      if (channel === name) return Math.round(heading) + 0;
      return (channel === `${name}.rate` ? Math.round(rate) : 1000 * heading) | 0;
    },
  };
}
