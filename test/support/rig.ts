import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { BoardClient } from "../../src/device/client.js";
import type { FileWriter } from "../../src/device/espruino-tools.js";
import { buildFirmware, type Firmware } from "../../src/device/firmware.js";
import { flashBoard, reachBoard } from "../../src/device/flash.js";
import { buildTree, uploadTree, type UploadOptions } from "../../src/device/upload.js";
import { packagePath } from "../../src/project/package-path.js";
import { loadProject, type Project } from "../../src/project/project.js";
import { virtualPort, type TestBoard } from "./board-port.js";
import { FakeEspruino } from "./fake-espruino.js";
import { Rp2040Board, type Sonar } from "./boards/index.js";

export const MOTOR_PINS = ["D2", "D3", "D4", "D5"];
export const BUTTON = "D6";
export const BUMPER = "D7";
export const LAMP = "D8";
export const HOOTER = "D9";
export const LED = "D25";
export const TICK_MS = 20;

/** Makes a board from saved flash, or a blank one. */
export interface BoardKind<Board extends TestBoard = TestBoard> {
  emitter: "js" | "thumb";
  make(flash?: any): Board;
}

export const FAKE: BoardKind<FakeEspruino> = {
  emitter: "js",
  make: (flash) => new FakeEspruino({ flash }),
};
export const RP2040: BoardKind<Rp2040Board> = {
  emitter: "thumb",
  make: (flash) => new Rp2040Board({ flash }),
};

/** Stands in for the `espruino` package, which keeps real time. */
export const writeOnVirtualTime: FileWriter = async (port, { name, code }) => {
  for (let at = 0; at < code.length; at += 1024) {
    const part = `atob("${btoa(code.slice(at, at + 1024))}")`;
    port.write(
      `\x10require("Storage").write("${name}",${part},${at},${code.length});print("OK")\n`,
    );
    for (let output = ""; !output.includes("OK");) output += await port.read(100);
  }
};

/** A folder that lasts until the file's tests end, holding a copy of the test robot's project. */
export function testRobotFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "espalier robot-")));
  cpSync(packagePath("test/fixtures/test-robot"), folder, { recursive: true });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function withConfig(project: Project, changes: Partial<Project["config"]>): Project {
  return { ...project, config: { ...project.config, ...changes } };
}

export const driveAt = (left: number, right = left) =>
  `tree main = Drive (left <- ${left}, right <- ${right})\n`;

/** A board wired as the test robot, and the host's side of it, all on virtual time. */
export class Rig<Board extends TestBoard = TestBoard> {
  readonly sonar: Sonar;

  constructor(
    readonly board: Board,
    readonly project: Project,
    readonly firmware: Firmware,
  ) {
    this.sonar = board.attachSonar("D10", "D11");
  }

  /** Each wheel's duty in percent, negative in reverse. */
  get wheels(): number[] {
    const [a, b, c, d] = MOTOR_PINS.map((pin) => this.board.duty(pin));
    return [a - b, c - d].map((duty) => Math.round(100 * duty) + 0);
  }

  get motorsLow(): boolean {
    return MOTOR_PINS.every((pin) => this.board.duty(pin) === 0);
  }

  /** Opens the port for some work and closes it, as a command does. */
  async talk<Result>(
    work: (client: BoardClient) => Promise<Result>,
    port = virtualPort(this.board),
  ) {
    try {
      return await work(await BoardClient.connect(port));
    } finally {
      await port.close();
    }
  }

  status() {
    return this.talk((client) => client.status());
  }

  tree(text?: string) {
    return buildTree(this.project, this.project.config.tree, text);
  }

  async upload(text: string, options?: UploadOptions): Promise<number> {
    const tree = this.tree(text);
    await this.talk((client) => uploadTree(client, this.project, tree, options));
    return tree.image.id;
  }

  async flash(text?: string): Promise<this> {
    const port = virtualPort(this.board);
    const reached = await reachBoard(port, this.project);
    await flashBoard(reached, this.project, this.firmware, this.tree(text), {
      writeFile: writeOnVirtualTime,
    });
    await port.close();
    return this;
  }

  /** Presses the button, and waits for the wheels. */
  drive(): this {
    this.board.press(BUTTON, 50);
    this.board.runUntil(() => !this.motorsLow, 1000);
    this.board.run(TICK_MS);
    return this;
  }

  powerCycle(): this {
    this.board.powerCycle().run(BOOT_MS);
    return this;
  }
}

/** Long enough to boot and for the sonar to answer. */
export const BOOT_MS = 400;

/** Flashes one board, and returns a maker of booted copies of it. */
export async function flashedRigs<Board extends TestBoard>(
  kind: BoardKind<Board>,
  folder: string,
  changes: Partial<Project["config"]> = {},
): Promise<(flash?: unknown) => Rig<Board>> {
  const project = withConfig(await loadProject({ from: folder }), {
    emitter: kind.emitter,
    ...changes,
  });
  const firmware = await buildFirmware(project);
  const flashed = (await new Rig(kind.make(), project, firmware).flash()).board.saveFlash();
  return (flash = flashed) => {
    const rig = new Rig(kind.make(flash), project, firmware);
    rig.board.run(BOOT_MS);
    return rig;
  };
}

/** Mulberry32. */
export function seededRandom(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
