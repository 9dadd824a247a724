import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Simulation } from "../src/desk/simulation/simulation.js";
import { trialOf } from "../src/desk/simulation/trial.js";
import { loadRoom } from "../src/node/desk/rooms.js";
import { resolveProject } from "../src/node/project.js";
import { Slot } from "../src/runtime/abi.js";
import { RP2040 } from "../test/support/board-kinds.js";
import { poolReader, Rig, seededRandom } from "../test/support/rig.js";
import {
  attachWheels,
  BODY,
  SQUARE,
  unequalWheels,
  withEncoders,
} from "../test/support/wheeled-robot.js";
import { atMost, ensure, noted, type Measure } from "./measure.js";
import { build, ensureHealthy, running, tickCounter } from "./robots.js";
import { busyCyclesIn } from "./wakings.js";

const CYCLES_A_MS = 125_000;
const seeds = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

/** The config keeps the default top speed and lag, and knows nothing of each seed's wheels. */
export async function* squares(): AsyncGenerator<Measure> {
  const { project, firmware } = await build({ ...withEncoders(RP2040), sonarCount: 0, once: true });
  const flashed = await new Rig(RP2040, project, firmware).flash(SQUARE);
  const worst = { mm: 0, degrees: 0, share: 0, seconds: 0 };
  for (const seed of seeds(20)) {
    const rig = flashed.copy();
    const { board } = rig;
    const word = await poolReader(rig);
    const { pose } = attachWheels(board, project, unequalWheels(seededRandom(seed)));
    const cycles = rig.drive().board.busyCycles;
    const ms = board.runUntil(() => !word(Slot.Mode), 40_000, 20);
    const share = (board.busyCycles - cycles) / (ms * CYCLES_A_MS);
    board.run(1000);
    ensure(!(await rig.status()).fault, "a square with no fault");
    worst.mm = Math.max(worst.mm, Math.hypot(pose.x, pose.y));
    worst.degrees = Math.max(worst.degrees, Math.abs(pose.degrees - 360));
    worst.share = Math.max(worst.share, share);
    worst.seconds = Math.max(worst.seconds, ms / 1000);
  }
  const name = "A 500 mm square by encoders, worst of 20 seeds";
  yield atMost(`${name} (mm from the start)`, worst.mm, 10);
  yield atMost(`${name} (degrees out)`, worst.degrees, 1.5);
  yield atMost(`${name} (% of the CPU)`, 100 * worst.share, 25);
  yield noted(`${name} (seconds)`, worst.seconds);
}

export async function* slippingSquares(): AsyncGenerator<Measure> {
  const folder = mkdtempSync(join(tmpdir(), "espalier-"));
  const file = join(folder, "square.btc");
  writeFileSync(file, SQUARE);
  const body = { ...BODY, slipPercent: 3, deadBandPercent: 10 };
  const gyro = { type: "mpu6050", scl: "D17", sda: "D16" } as const;
  const [withGyro, without] = [{ gyro }, undefined].map((devices) => {
    const project = resolveProject({
      board: "rp2040",
      ...withEncoders(RP2040),
      body,
      devices,
      once: true,
    });
    const trial = trialOf(project, file, loadRoom("empty"), {});
    const errors = seeds(100).map((seed) => {
      const simulation = new Simulation(trial, seed);
      ensure(simulation.finish().collisions === 0, "room for the square");
      return Math.abs((simulation.robot.chassis.turned * 180) / Math.PI - 360);
    });
    return Math.max(...errors);
  });
  rmSync(folder, { recursive: true });
  const name = "The square in the simulator with 3 % slip, worst of 100 seeds";
  yield atMost(`${name}, with a drifting gyro (degrees out)`, withGyro, 2);
  yield noted(`${name}, with no gyro (degrees out)`, without);
}

const EDGES_A_SECOND = 10_000;
const SPIN_MS = 2000;

/** The wheels go at 301 and 302 mm a second, so that their edges meet at every phase. */
export async function* fastEncoders(): AsyncGenerator<Measure> {
  const { motors } = withEncoders(RP2040);
  for (const { encoder } of [motors.left, motors.right]) encoder.countsPerTurn = 6283;
  const built = await build({ motors, body: BODY, tickMs: 1 });
  const tree = "tree main = Sequence { Wait (ms <- 3s)  DriveAt (left <- 301, right <- 302) }";
  const robot = await running(built, tree);
  const { board, rig } = robot;
  const encoders = attachWheels(board, built.project).models.map(({ encoder }) => encoder!);
  const ticksDone = await tickCounter(robot);
  const before = (await ensureHealthy(robot)).words;
  board.runUntil(() => !rig.motorsLow);
  board.run(1500);

  const [ticks, counts] = [ticksDone(), encoders.map(({ count }) => count)];
  const cycles = busyCyclesIn(board, SPIN_MS);
  ensure(Math.abs(ticksDone() - ticks - SPIN_MS) <= 1, "no tick to be lost");
  const rates = encoders.map(({ count }, side) => (1000 * (count - counts[side])) / SPIN_MS);
  ensure(Math.min(...rates) >= EDGES_A_SECOND, `${EDGES_A_SECOND} edges a second, not ${rates}`);
  await ensureHealthy(robot);
  rig.press(50).board.run(1500);
  const { words } = await rig.status();
  const lost = built.project.shape.drivetrain!.wheels.reduce(
    (sum, { counts: { slot } }, side) =>
      sum + Math.abs(encoders[side].count - (words[slot] - before[slot])),
    0,
  );
  const name = "Two encoders at 10,000 edges a second each, beside a move on 1 ms ticks";
  yield atMost(`${name} (counts lost)`, lost, 0);
  yield atMost(`${name} (% of the CPU)`, (100 * cycles) / (SPIN_MS * CYCLES_A_MS), 40);
}
