import { carried } from "../../world/geometry.js";
import type { Pose } from "../../world/room.js";
import type { Habitat, Model } from "../device.js";
import { createSonarFilter } from "./board.js";
import { HALF_CONE, ping } from "./echo.js";

const MM_PER_MS_OF_ECHO = 171.5;
/** An HC-SR04 that hears nothing ends its pulse after 38 ms. */
const NO_ECHO_MM = 38 * MM_PER_MS_OF_ECHO;

/** `listen` pings. The answer comes once the sound is back, and through the board's own filter. */
export function sonarModel(
  mount: Pose,
  maxMm: number,
  { chassis, obstacles, random, now }: Habitat,
  turn?: () => number,
): Model & { listen(): void } {
  const filter = createSonarFilter(maxMm);
  const echoes: { readonly ms: number; readonly mm: number }[] = [];
  return {
    cone: { mount, halfAngle: HALF_CONE },
    turn,
    listen() {
      const aimed = turn ? { ...mount, heading: mount.heading + turn() } : mount;
      const mm = ping(carried(chassis.pose, aimed), obstacles, random) ?? NO_ECHO_MM;
      echoes.push({ ms: now() + mm / MM_PER_MS_OF_ECHO, mm });
    },
    read() {
      let reading: number | undefined;
      while (echoes[0]?.ms <= now()) reading = filter(Math.round(echoes.shift()!.mm));
      return reading;
    },
  };
}
