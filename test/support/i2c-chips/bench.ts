import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect } from "vitest";
import { examine } from "../../../src/link/doctor.js";
import { reportStatus } from "../../../src/link/status.js";
import { loadProject } from "../../../src/node/project.js";
import type { Config } from "../../../src/robot/config.js";
import { cpuShare } from "../../../src/robot/cpu-share.js";
import { Drivers } from "../../../src/runtime/abi.js";
import { MICROBIT, MICROBIT_2V25, onBattery, PICO, RP2040, type RealKind } from "../board-kinds.js";
import type { EmulatedBoard } from "../boards/index.js";
import { attachI2c, type I2cChip } from "../boards/i2c.js";
import { blankRig, Rig, testRobotFolder } from "../rig.js";

/** All three families have the bus in machine code. On 2v25 it is Espruino's own. */
export const KINDS_OF_BUS = [RP2040, onBattery(PICO), onBattery(MICROBIT), MICROBIT_2V25];

/** A tick of 20 ms that comes later than this counts as late. */
export const ON_TIME_MS = 30;

export const usesOwnBus = (kind: RealKind): boolean => !kind.name.includes("2v25");

export function busPinsOn({ id }: RealKind) {
  const [scl, sda] = { rp2040: ["D17", "D16"], pico: ["B8", "B9"], microbit2: ["D19", "D20"] }[id]!;
  return { scl, sda };
}

/**
 * For a `describe`. It flashes a board once, and gives a maker of copies that have just been
 * switched on, each with a chip on its bus. `motors` in the config take the place of the usual ones.
 */
export function i2cBenches(kind: RealKind, changes: Partial<Config>, nodes: string, leaves = "") {
  const { leftIn1, leftIn2, rightIn1, rightIn2, button, trigger: beat } = kind.pins;
  const { scl, sda } = busPinsOn(kind);
  const motors = {
    left: { driver: "two-input", in1: leftIn1, in2: leftIn2 },
    right: { driver: "two-input", in1: rightIn1, in2: rightIn2 },
  };
  // Its pin changes on every tick of the tree.
  const outputs = { beat: { type: "digital", pin: beat } };
  const config = { board: kind.id, motors, outputs, button: { pin: button }, ...changes };
  const from = testRobotFolder(kind);
  rmSync(join(from, "robot.ts"));
  writeFileSync(join(from, "leaves.ts"), leaves || "export {};");
  writeFileSync(join(from, "espalier.config.ts"), `export default ${JSON.stringify(config)}`);
  const tree = `tree main = ReactiveSequence { beat = !beat\n ${nodes} }`;
  let first: Rig<EmulatedBoard>;
  let flash: Uint8Array;

  beforeAll(async () => {
    first = await blankRig(kind, await loadProject({ from }));
    attachI2c(first.board, scl, sda, new Map());
    await first.flash(tree);
    expect((await first.status()).drivers === Drivers.MachineCode).toBe(usesOwnBus(kind));
    flash = first.board.saveFlash();
  });

  return function <Chip extends I2cChip & { address: number }>(
    make: (board: EmulatedBoard) => Chip,
  ) {
    const rig = new Rig(kind, first.project, first.firmware, flash);
    const { board, project } = rig;
    const chip = make(board);
    const chips = new Map<number, I2cChip>([[chip.address, chip]]);
    const silent = { say() {}, ask: async () => undefined };
    const bus = attachI2c(board, scl, sda, chips);
    return {
      rig,
      board,
      chip,
      chips,
      bus,
      unplug: () => chips.delete(chip.address),
      plugIn: () => chips.set(chip.address, chip),
      report: () => rig.talk((client) => reportStatus(client, project)),
      diagnose: async () => (await rig.talk((client) => examine(client, project, silent))).problems,
      /** Waits for the board to sleep first. In mid message, Espruino's own bus hangs on a clock that sticks. */
      shortBetweenTicks(line: "scl" | "sda", isShorted = true): void {
        let busyCycles = -1;
        board.runUntil(() => busyCycles === (busyCycles = board.busyCycles), 200, 0.2);
        bus.short(line, isShorted);
      },
      /** The longest that the running tree goes without a tick meanwhile, in ms. */
      longestGap(work: () => unknown): number {
        const beats = [board.ms];
        const stop = board.onEdge(beat, () => beats.push(board.ms));
        work();
        stop();
        return Math.max(...beats.map((ms, i) => (beats[i + 1] ?? board.ms) - ms));
      },
      /** Only the RP2040's cycles are true to the chip. */
      expectCpuAsEstimated(): void {
        if (kind.id !== "rp2040") return;
        const before = board.busyCycles;
        const share = (board.run(200).busyCycles - before) / (200_000 * project.board.megahertz);
        const { busiest } = cpuShare(project, rig.firmware, rig.tree(tree));
        expect(Math.abs(busiest / share - 1)).toBeLessThan(0.2);
      },
      async read(channel: string): Promise<number> {
        const { slot } = project.shape.sensors.find(({ name }) => name === channel)!;
        return (await rig.status()).words[slot];
      },
    };
  };
}
