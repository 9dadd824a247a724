import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildFirmware } from "../src/node/build/firmware.js";
import { loadProject } from "../src/node/project.js";
import type { Project } from "../src/robot/project.js";
import { RP2040_PINS as PINS } from "../test/support/board-kinds.js";
import type { Rp2040Board, Sonar } from "../test/support/boards/index.js";
import { withConfig } from "../test/support/rig.js";
import { CLEAR_MM } from "./guards.js";
import { followerByHand } from "./baselines/line-follower.js";
import { atLeast, atMost, ensure, noted, type Measure } from "./measure.js";
import { bareBoard, ensureHealthy, running, tickCounter } from "./robots.js";
import { busyCyclesIn } from "./wakings.js";

const FOLDER = fileURLToPath(new URL("line-follower", import.meta.url));
const LINE_PINS = ["D26", "D27", "D28"];
const STRETCH_MS = 6000;
/** The code by hand keeps up at both, and neither leaves Espruino a sleep of over 10 ms. */
const [BRISK_MS, SLOW_MS] = [5, 10];

/** In percent: left, middle and right. The tape sways so fast that each tick steers anew. */
function readingsAt(tick: number): number[] {
  const sway = Math.abs((tick % 28) - 14) - 7;
  return [40 - 5 * sway, 60 - 2 * Math.abs(sway), 40 + 5 * sway];
}

function show(board: Rp2040Board, readings: number[]): void {
  LINE_PINS.forEach((pin, index) => board.setAnalog(pin, readings[index] / 100));
}

/** In percent. */
function wheelsOf(board: Rp2040Board): number[] {
  const speed = (forward: string, back: string) => 100 * (board.duty(forward) - board.duty(back));
  return [speed(PINS.leftIn1, PINS.leftIn2), speed(PINS.rightIn1, PINS.rightIn2)];
}

/** To within the tree's rounding, which the code by hand is spared. */
function follows(board: Rp2040Board, [left, middle, right]: number[]): boolean {
  const steer = (40 * (right - left)) / (left + middle + right);
  const wanted = [50 + steer, 50 - steer];
  return wheelsOf(board).every((speed, side) => Math.abs(speed - wanted[side]) < 1.1);
}

function ensureStops(board: Rp2040Board, sonar: Sonar): void {
  for (const [mm, readings, isMoving] of [
    [190, readingsAt(0), false],
    [210, readingsAt(0), true],
    [CLEAR_MM, [9, 9, 9], false],
    [CLEAR_MM, readingsAt(0), true],
  ] as const) {
    sonar.mm = mm;
    show(board, [...readings]);
    board.run(300);
    const isRight = wheelsOf(board).every((speed) => speed > 0 === isMoving);
    ensure(isRight, "the line follower to stop for an obstacle or with no tape, and only then");
  }
}

/** Every busy cycle of a stretch in which each period's readings reach both wheels in that period. */
function follow(board: Rp2040Board, sonar: Sonar, tickMs: number, pingGapMs: number): number {
  ensureStops(board, sonar);
  // The readings then change just after a tick has ended, and never in the middle of one.
  show(board, readingsAt(1));
  board.runUntil(() => follows(board, readingsAt(1)), 2 * tickMs, 0.01);
  board.run(tickMs / 4);

  const pings = sonar.echoes.length;
  let cycles = 0;
  for (let tick = 2; tick < 2 + STRETCH_MS / tickMs; tick++) {
    const before = wheelsOf(board);
    show(board, readingsAt(tick));
    cycles += busyCyclesIn(board, tickMs);
    const haveChanged = wheelsOf(board).every((speed, side) => speed !== before[side]);
    ensure(haveChanged && follows(board, readingsAt(tick)), `new speeds on tick ${tick}`);
  }
  const missing = STRETCH_MS / pingGapMs - (sonar.echoes.length - pings);
  ensure(Math.abs(missing) <= 1, `an echo every ${pingGapMs} ms`);
  ensure(board.level(PINS.led) && board.watchdogResets === 0, "a lit LED, and no reset");
  return cycles;
}

/** This and `byHand` give all the busy cycles for each tick. */
async function byEspalier(project: Project): Promise<number> {
  const { tickMs, pingGapMs, tree } = project.config;
  const built = { project, firmware: await buildFirmware(project) };
  ensure(built.firmware.inJavaScript.length === 0, "every device to have machine code");
  const robot = await running(built, readFileSync(tree, "utf8"));
  const ticksDone = await tickCounter(robot);
  const [start, ticks] = [robot.board.ms, ticksDone()];
  const cycles = follow(robot.board, robot.sonars[0], tickMs, pingGapMs);
  const lost = (robot.board.ms - start) / tickMs - (ticksDone() - ticks);
  ensure(Math.abs(lost) < 1, `no tick to be lost, not ${lost}`);
  await ensureHealthy(robot);
  return cycles / (STRETCH_MS / tickMs);
}

async function byHand(tickMs: number, pingGapMs: number): Promise<number> {
  const board = await bareBoard(followerByHand(tickMs, pingGapMs));
  const sonar = board.attachSonar(PINS.trigger, PINS.echo);
  board.press(PINS.button);
  return follow(board, sonar, tickMs, pingGapMs) / (STRETCH_MS / tickMs);
}

export async function* lineFollower(): AsyncGenerator<Measure> {
  const project = await loadProject({ from: FOLDER });
  const { tickMs, pingGapMs } = project.config;
  const cycles = await byEspalier(project);
  yield atMost(`Line follower, ${tickMs} ms ticks (all busy cycles, a tick)`, cycles, 25_000);
  const pools = { ...project.config.pools, log: 0 };
  const unlogged = await byEspalier(withConfig(project, { pools }));
  yield atMost("Logging, added to the line follower's tick (cycles)", cycles - unlogged, 1500);

  const [brisk, slow] = [await byHand(BRISK_MS, pingGapMs), await byHand(SLOW_MS, pingGapMs)];
  yield noted(`Line follower by hand, ${BRISK_MS} ms ticks (all busy cycles, a tick)`, brisk);
  yield noted(`Line follower by hand, ${SLOW_MS} ms ticks (all busy cycles, a tick)`, slow);
  // A longer tick bears more of the pings. Two periods tell how much, and that is taken off.
  const scaled = brisk - ((slow - brisk) / (SLOW_MS - BRISK_MS)) * (BRISK_MS - tickMs);
  yield noted(`Line follower by hand, were it to keep up at ${tickMs} ms (cycles a tick)`, scaled);
  yield atLeast(
    `Line follower, ${tickMs} ms ticks (times cheaper than by hand)`,
    scaled / cycles,
    8,
  );
}
