import { fileURLToPath } from "node:url";
import type { BoardStatus } from "../src/link/client.js";
import { BoardConsole } from "../src/link/console.js";
import { writeBoardFile } from "../src/link/flash/board-files.js";
import { buildFirmware } from "../src/node/build/firmware.js";
import { shrink } from "../src/firmware/shrink.js";
import { loadProject, resolveProject } from "../src/node/project.js";
import type { Config } from "../src/robot/config.js";
import type { Firmware } from "../src/robot/firmware.js";
import type { Project } from "../src/robot/project.js";
import { Drivers, Slot } from "../src/runtime/abi.js";
import { RP2040 } from "../test/support/board-kinds.js";
import { virtualPort } from "../test/support/board-port.js";
import { Rp2040Board, type Sonar } from "../test/support/boards/index.js";
import { poolReader, Rig, seededRandom } from "../test/support/rig.js";
import { CLEAR_MM } from "./guards.js";
import { ensure } from "./measure.js";
import baseConfig from "./robot/espalier.config.js";

export const ROBOT_FOLDER = fileURLToPath(new URL("robot", import.meta.url));

export interface Build {
  readonly project: Project;
  readonly firmware: Firmware;
}

export interface BenchRobot {
  readonly rig: Rig<Rp2040Board>;
  readonly board: Rp2040Board;
  readonly sonars: readonly Sonar[];
}

interface Variant extends Partial<Config> {
  readonly sonarCount?: number;
  readonly withLeaves?: boolean;
}

const builds = new Map<string, Build>();

/** The firmware that users get for the benchmark's robot: by default one sonar and no leaves. */
export async function build(variant: Variant = {}): Promise<Build> {
  const key = JSON.stringify(variant);
  if (!builds.has(key)) {
    const { sonarCount = 1, withLeaves, ...changes } = variant;
    const sonars = Object.fromEntries(Object.entries(baseConfig.sonars!).slice(0, sonarCount));
    const leaves = withLeaves ? (await loadProject({ from: ROBOT_FOLDER })).shape.leaves : {};
    const config = { ...baseConfig, sonars, leaves: withLeaves ? baseConfig.leaves : undefined };
    const pools = { ...config.pools, ...changes.pools };
    const project = resolveProject(
      { ...config, ...changes, pools },
      { root: ROBOT_FOLDER, leaves },
    );
    builds.set(key, { project, firmware: await buildFirmware(project) });
  }
  return builds.get(key)!;
}

/**
 * Flashed, booted from Storage and started by its button, with the port closed. `fit` wires up more
 * parts, and gives the milliseconds that they need after a power-up.
 */
export async function running(
  { project, firmware }: Build,
  tree: string,
  fit?: (board: Rp2040Board) => number,
): Promise<BenchRobot> {
  // Requests start from a random id, whose digits would shift the board's timing by a few cycles.
  Math.random = seededRandom(1);
  const rig = new Rig(RP2040, project, firmware);
  const { board } = rig;
  const others = Object.values(project.config.sonars).slice(1);
  const sonars = [
    rig.sonar,
    ...others.map(({ trigger, echo }) => board.attachSonar(trigger, echo)),
  ];
  for (const sonar of sonars) sonar.mm = CLEAR_MM;
  const setUpMs = fit?.(board) ?? 0;
  await rig.flash(tree);
  board.powerCycle().run(3 * RP2040.bootMs + setUpMs);
  rig.press(50).board.run(RP2040.bootMs);
  const robot = { rig, board, sonars };
  await ensureHealthy(robot);
  board.run(RP2040.bootMs);
  return robot;
}

export async function ensureHealthy({ rig, board }: BenchRobot): Promise<BoardStatus> {
  const status = await rig.status();
  const { mode, fault, held, lapses, drivers } = status;
  const isWell = mode !== 0 && !fault && !held && !lapses && board.watchdogResets === 0;
  ensure(isWell, `a running robot, not ${JSON.stringify({ mode, fault, held, lapses })}`);
  const wanted = rig.project.config.emitter === "thumb" ? Drivers.MachineCode : undefined;
  ensure(drivers === wanted, "drivers in machine code for a Thumb tree, and only for that");
  return status;
}

export async function tickCounter({ rig, board }: BenchRobot): Promise<() => number> {
  const word = await poolReader(rig);
  board.run(RP2040.bootMs);
  return () => word(Slot.Ticks);
}

/** A board with nothing on it but `source`, minified like the firmware and run from Storage. */
export async function bareBoard(source: string): Promise<Rp2040Board> {
  const board = new Rp2040Board();
  await writeBoardFile(new BoardConsole(virtualPort(board)), ".bootcde", await shrink(source));
  return board.powerCycle().run(3000);
}
