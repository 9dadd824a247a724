import { guards, guardTree, CLEAR_MM, CRUISE_SPEED } from "./guards.js";
import { atMost, ensure, type Measure } from "./measure.js";
import { build, ensureHealthy, running } from "./robots.js";
import { busyCyclesIn } from "./wakings.js";

const CYCLES_PER_MS = 125_000;

export async function* cpuShare(): AsyncGenerator<Measure> {
  const robot = await running(await build({ sonarCount: 3, tickMs: 10 }), guardTree(guards(77)));
  const ms = 3600;
  const share = busyCyclesIn(robot.board, ms) / (ms * CYCLES_PER_MS);
  await ensureHealthy(robot);
  yield atMost("CPU at 100 ticks a second, three sonars, 77 nodes (%)", 100 * share, 15);
}

/**
 * The obstacle appears just after its sonar's ping, the worst moment. Its distance sets where the
 * echo ends between two ticks, so the distances are swept.
 */
export async function* reactionTimes(): AsyncGenerator<Measure> {
  const built = await build({ sonarCount: 3 });
  const workload = guards(77, 120);
  const { board, rig, sonars } = await running(built, guardTree(workload));
  const [front] = sonars;
  const isCruising = (): boolean => rig.wheels[0] === CRUISE_SPEED;
  const [fromEcho, fromObstacle]: number[][] = [[], []];
  for (let mm = 30; mm < workload.rules.at(-1)!.limit; mm += 40) {
    ensure(isCruising(), "the robot to cruise with nothing in its way");
    const pings = front.pings.length;
    board.runUntil(() => front.pings.length > pings, 1000, 0.05);
    front.mm = mm;
    board.runUntil(() => !isCruising(), 1000, 0.05);
    fromObstacle.push(board.ms - front.pings[pings]);
    fromEcho.push(board.ms - front.echoes.at(-1)!);
    front.mm = CLEAR_MM;
    board.runUntil(isCruising, 1000);
  }
  const limit = built.project.config.tickMs + 3;
  yield atMost(
    "End of the deciding echo to the motor pin, worst (ms)",
    Math.max(...fromEcho),
    limit,
  );
  yield atMost(
    "Obstacle to the motor pin, three sonars, worst (ms)",
    Math.max(...fromObstacle),
    220,
  );
}

export async function* uploadTime(): AsyncGenerator<Measure> {
  const { rig, board } = await running(await build(), guardTree(guards(17)));
  const start = board.ms;
  const image = await rig.upload(guardTree(guards(77)));
  const ms = board.ms - start;
  const status = await rig.status();
  ensure(status.image === image && status.saved, "the new tree to be saved and loaded");
  yield atMost("Connect, upload, save and swap, 77 nodes (ms of board time)", ms, 1000);
}
