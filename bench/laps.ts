import { simulate } from "../src/node/desk/simulate.js";
import { loadProject } from "../src/node/project.js";
import { atMost, ensure, noted, type Measure } from "./measure.js";

/** `race` is `track` with goals. */
const TRIAL = { room: "race", runs: 10, seconds: 60 };
const [PLAIN, PID] = ["line-follower", "pid-follower"].map((name) => `trees/${name}/main.btc`);

/** The first lap of each seed, from rest. */
async function lapsOf(
  tree: string,
  params = {},
): Promise<{ seconds: number[]; offLineMm: number }> {
  const { passed, runs } = await simulate(tree, { ...TRIAL, params });
  ensure(passed, `${tree} to do a lap and keep to the line in every run`);
  return {
    seconds: runs.map(({ lapsMs }) => lapsMs![0] / 1000),
    offLineMm: Math.max(...runs.map(({ offLineMm }) => offLineMm!.most)),
  };
}

/** The two followers in the simulator, with one body and from the same starts. */
export async function* lapTimes(): AsyncGenerator<Measure> {
  const bodies = await Promise.all(
    [PLAIN, PID].map(async (from) => JSON.stringify((await loadProject({ from })).config.body)),
  );
  ensure(bodies[0] === bodies[1], "both followers to have the same body");
  const [plain, pid] = [await lapsOf(PLAIN), await lapsOf(PID)];
  const all = {
    "the two-sensor follower": plain,
    "the two-sensor follower at speed 100": await lapsOf(PLAIN, { speed: 100 }),
    "the PID follower": pid,
  };
  for (const [name, laps] of Object.entries(all)) {
    yield noted(`Track: ${name}, slowest lap (s)`, Math.max(...laps.seconds));
    yield noted(`Track: ${name}, farthest off the line (mm)`, laps.offLineMm);
  }
  const worst = Math.max(...pid.seconds.map((seconds, run) => seconds / plain.seconds[run]));
  const name = `Track: the PID follower's lap against the other's, worst of ${TRIAL.runs} seeds (%)`;
  yield atMost(name, 100 * worst, 60);
}

const FIXED_ROOMS = ["empty", "pillars", "corridors", "living-room", "track"];

/** Two examples in the simulator, from random starts. */
export async function* randomStarts(): AsyncGenerator<Measure> {
  let [collisions, shortestMm] = [0, Infinity];
  for (const room of FIXED_ROOMS) {
    const report = await simulate("trees/avoider/main.btc", { room, runs: 1000, seconds: 60 });
    collisions += report.collisions;
    shortestMm = Math.min(shortestMm, ...report.runs.map(({ distanceMm }) => distanceMm));
  }
  const name = "The avoider, 1,000 runs in each of five rooms";
  yield atMost(`${name} (collisions)`, collisions, 0);
  yield noted(`${name} (shortest run, m)`, shortestMm / 1000);

  for (const seconds of [30, 60]) {
    const { runs } = await simulate("trees/sumo/main.btc", { room: "ring", runs: 200, seconds });
    const failures = runs.filter(({ passed }) => !passed).length;
    yield noted(`Sumo, 200 runs of ${seconds} s (runs that miss a goal)`, failures);
  }
}
