import { atMost, ensure, type Measure } from "./measure.js";
import { build, ensureHealthy, running } from "./robots.js";
import { busyCyclesIn } from "./wakings.js";

const STRETCH_MS = 6000;
/** Where the echo ends between two ticks changes what it costs, so the distance is swept. */
const DISTANCES = Array.from({ length: 20 }, (_, index) => 100 + 180 * index);

/** The tree does not read the sonar, so that it can be the same on a robot that has none. */
async function cruise(tickMs: number, sonarCount: number) {
  const built = await build({ tickMs, sonarCount });
  const robot = await running(built, "tree main = Drive (left <- 50, right <- 50)");
  const [sonar] = robot.sonars;
  const before = sonar.echoes.length;
  let cycles = 0;
  for (const mm of DISTANCES) {
    sonar.mm = mm;
    cycles += busyCyclesIn(robot.board, STRETCH_MS / DISTANCES.length);
  }
  const echoes = sonar.echoes.length - before;
  const { words } = await ensureHealthy(robot);
  for (const { slot } of built.project.shape.sensors) {
    ensure(Math.abs(words[slot] - sonar.mm) <= 2, "the sonar to read its distance");
  }
  return { cycles, echoes };
}

/** All that a sonar adds: its interrupts, Espruino's waking for each, and its part in the ticks. */
export async function* pingCosts(): AsyncGenerator<Measure> {
  for (const tickMs of [1, 20]) {
    const [without, { cycles, echoes }] = [await cruise(tickMs, 0), await cruise(tickMs, 1)];
    ensure(without.echoes === 0 && echoes > 0, "pings from the robot with a sonar alone");
    const name = `A ping and its echo, ${tickMs} ms ticks (added cycles)`;
    yield atMost(name, (cycles - without.cycles) / echoes, 5000);
  }
}
