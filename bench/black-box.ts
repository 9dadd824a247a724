import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fetchLog } from "../src/link/black-box/fetch.js";
import { BoardClient } from "../src/link/client.js";
import { Monitor } from "../src/link/monitor/monitor.js";
import { initProject } from "../src/node/init/init.js";
import { loadProject } from "../src/node/project.js";
import { findBoard } from "../src/robot/boards.js";
import { Slot } from "../src/runtime/abi.js";
import { MICROBIT, onBattery, PICO, RP2040, type RealKind } from "../test/support/board-kinds.js";
import { blankRig, poolReader, withConfig, type Rig } from "../test/support/rig.js";
import { tickCycles, variablesInUse } from "./cycles.js";
import { guards, guardTree } from "./guards.js";
import { atLeast, atMost, ensure, median, noted, type Measure } from "./measure.js";
import { build, running } from "./robots.js";

const USUAL_LOG = { pools: { log: undefined } };
/** Longer than the ring lasts. Together they end all over the stretch between two checkpoints. */
const RUNS_MS = [22_000, 22_600, 23_200, 23_800, 24_400, 25_000];
const WATCH_MS = 3500;

/** The project that `init` makes, flashed, with the sonar on its own pins. */
async function withStarter<Result>(
  kind: RealKind,
  tickMs: number,
  work: (rig: Rig) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "espalier-bench-"));
  try {
    initProject(folder, findBoard(kind.id));
    const loaded = await loadProject({ from: folder });
    const project = { ...withConfig(loaded, { tickMs }), shape: { ...loaded.shape, tickMs } };
    const { sonars, button } = project.config;
    const pins = { ...kind.pins, ...sonars.front, button: button!.pin };
    const rig = await blankRig({ ...kind, pins }, project);
    return await work(await rig.flash(readFileSync(project.config.tree, "utf8")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The dearest run to log: every echo differs, and changes the speed that the leaf asks for. */
function keepMovingTheWall({ board, sonar }: Rig): void {
  (function move(step: number): void {
    sonar.mm = 400 + 30 * Math.abs((step % 24) - 12);
    board.after(60, () => move(step + 1));
  })(0);
}

async function shortestHistory(rig: Rig): Promise<number> {
  // The Pico's own button goes to 3.3 V.
  const press = () => rig.board.press(rig.pins.button, 100, rig.kind.id === "pico");
  const seconds = [];
  keepMovingTheWall(rig);
  for (const ms of RUNS_MS) {
    rig.powerCycle();
    press().run(ms);
    press().run(300);
    const log = await rig.powerCycle().talk((client) => fetchLog(client, rig.project));
    const speeds = new Set(log.run.frames.map(({ motors }) => motors.left));
    ensure(log.startMs > 0 && log.run.notes!.length === 0, "the end of a run, in step");
    ensure(speeds.size > 10, "many speeds");
    seconds.push(log.run.frames.at(-1)!.ms / 1000);
  }
  return Math.min(...seconds);
}

export async function* histories(): AsyncGenerator<Measure> {
  for (const kind of [PICO, MICROBIT, RP2040]) {
    const seconds = await withStarter(onBattery(kind), 20, shortestHistory);
    yield atLeast(`History after a power cycle, the starter on ${kind.name} (s)`, seconds, 10);
  }
}

export async function* monitorLateness(): AsyncGenerator<Measure> {
  yield* await withStarter(RP2040, 5, async (rig) => {
    const word = await poolReader(rig as Parameters<typeof poolReader>[0]);
    keepMovingTheWall(rig);
    rig.press().board.run(500);
    const client = await BoardClient.connect(rig.port());
    await client.console.pause(20);
    const [late, ticks] = [word(Slot.Late), word(Slot.Ticks)];

    const monitor = await Monitor.attach(client, rig.project);
    let seen = 0;
    for (const end = rig.board.ms + WATCH_MS; rig.board.ms < end;) {
      const { frames } = await monitor.poll();
      ensure(
        frames.every(({ events }) => !events),
        "a monitor that is in step",
      );
      seen += frames.length;
    }
    ensure(seen > 0.95 * (word(Slot.Ticks) - ticks), "the monitor to see the ticks");
    const watched = word(Slot.Late);
    await monitor.obey("near=310");
    rig.board.run(50);
    return [
      atMost("Late ticks of 5 ms, as a monitor joins and watches for 3.5 s", watched - late, 0),
      noted("Ticks that it did not see", monitor.vitals.droppedTicks),
      noted("Late ticks of 5 ms, as any command connects", late),
      noted("Late ticks of 5 ms, as the monitor sets a variable", word(Slot.Late) - watched),
    ];
  });
}

/** What the usual black box adds to the firmware of the other benchmarks. */
export async function* boxCosts(): AsyncGenerator<Measure> {
  const tree = guardTree(guards(77));
  const [plain, boxed] = [await build(), await build(USUAL_LOG)];
  const usage = async (built: typeof plain) =>
    variablesInUse((await running(built, tree)).board).usage;
  const ring = Math.ceil(boxed.firmware.logBytes / boxed.project.board.variableBytes);
  yield noted("The black box's code (bytes)", boxed.firmware.size - plain.firmware.size);
  yield noted("The black box's ring (variables)", ring);
  yield noted("The rest of it (variables)", (await usage(boxed)) - (await usage(plain)) - ring);

  const inScript = async (changes: object) =>
    median(await tickCycles(await running(await build({ emitter: "js", ...changes }), tree)));
  const added = (await inScript(USUAL_LOG)) - (await inScript({}));
  yield noted("Logging, added to a tick in JavaScript with no leaf (cycles)", added);
}
