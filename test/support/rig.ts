import {
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { BoardClient } from "../../src/link/client.js";
import { flashBoard, reachBoard } from "../../src/link/flash/flash.js";
import type { Progress } from "../../src/link/parts.js";
import type { Port } from "../../src/link/port.js";
import { uploadTree, type UploadOptions } from "../../src/link/upload.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject } from "../../src/node/project.js";
import { buildTree } from "../../src/robot/built-tree.js";
import type { Firmware } from "../../src/robot/firmware.js";
import type { Project } from "../../src/robot/project.js";
import { RP2040, RP2040_PINS, type BoardKind } from "./board-kinds.js";
import { virtualPort, type TestBoard } from "./board-port.js";
import type { EmulatedBoard, Sonar } from "./boards/index.js";

export const TICK_MS = 20;

/** A folder that lasts until the file's tests end, holding the test robot's project for a board. */
export function testRobotFolder(
  { id, pins }: Pick<BoardKind, "id" | "pins"> = RP2040,
  fixture = "test-robot",
): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "espalier robot-")));
  cpSync(packagePath("test/fixtures", fixture), folder, { recursive: true });
  const moved = new Map(Object.entries(RP2040_PINS).map(([part, pin]) => [pin, pins[part]]));
  for (const file of ["espalier.config.ts", "robot.ts"]
    .map((name) => join(folder, name))
    .filter(existsSync)) {
    const text = readFileSync(file, "utf8").replace(/\bD\d+\b/g, (pin) => moved.get(pin));
    writeFileSync(file, text.replace('"rp2040"', `"${id}"`));
  }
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
  readonly board: Board;
  readonly sonar: Sonar;

  constructor(
    readonly kind: BoardKind<Board>,
    readonly project: Project,
    readonly firmware: Firmware,
    flash?: unknown,
  ) {
    this.board = kind.make({ flash, usb: !kind.onBattery });
    this.sonar = this.board.attachSonar(kind.pins.trigger, kind.pins.echo);
  }

  get pins() {
    return this.kind.pins;
  }

  get motorPins(): string[] {
    const { leftIn1, leftIn2, rightIn1, rightIn2 } = this.pins;
    return [leftIn1, leftIn2, rightIn1, rightIn2];
  }

  /** Each wheel's duty in percent, negative in reverse. */
  get wheels(): number[] {
    const [a, b, c, d] = this.motorPins.map((pin) => this.board.duty(pin));
    return [a - b, c - d].map((duty) => Math.round(100 * duty) + 0);
  }

  get motorsLow(): boolean {
    return this.motorPins.every((pin) => this.board.duty(pin) === 0);
  }

  /** Plugs the cable in if it is out. On a battery, closing the port pulls it out again. */
  port(): Port {
    const { board, kind } = this;
    if (!board.plugged) board.plugIn();
    const port = virtualPort(board);
    const close = () => port.close().then(() => void (kind.onBattery && board.unplug()));
    return { ...port, close };
  }

  /** Plugs the cable in if it is out, and types at the console. */
  type(text: string): Board {
    if (!this.board.plugged) this.board.plugIn();
    this.board.write(text);
    return this.board;
  }

  /** Closes the port, and on a battery pulls the cable out. */
  hangUp(): Board {
    this.board.closePort();
    if (this.kind.onBattery) this.board.unplug();
    return this.board;
  }

  /** Opens the port for some work and closes it, as a command does. */
  async talk<Result>(work: (client: BoardClient) => Promise<Result>, port = this.port()) {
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
    return buildTree(this.project, this.project.config.tree, { text });
  }

  async upload(text: string, options?: UploadOptions): Promise<number> {
    const tree = this.tree(text);
    await this.talk((client) => uploadTree(client, this.project, tree, options));
    return tree.image.id;
  }

  async flash(text?: string, port = this.port(), onProgress?: Progress): Promise<this> {
    try {
      const reached = await reachBoard(port, this.project);
      await flashBoard(reached, this.project, this.firmware, this.tree(text), { onProgress });
      return this;
    } finally {
      await port.close();
    }
  }

  press(ms?: number): this {
    this.board.press(this.pins.button, ms);
    return this;
  }

  /** Holds the bumper down, or lets it go. */
  bump(isDown = true): Board {
    this.board.setInput(this.pins.bumper, isDown ? false : undefined);
    return this.board;
  }

  /** Presses the button, and waits for the wheels. */
  drive(): this {
    this.press(50).board.runUntil(() => !this.motorsLow, 1000);
    this.board.run(TICK_MS);
    return this;
  }

  boot(): this {
    this.board.run(this.kind.bootMs);
    return this;
  }

  powerCycle(): this {
    this.board.powerCycle({ usb: !this.kind.onBattery });
    return this.boot();
  }

  /** Another robot like this one, booted from the same flash or from that given. */
  copy(flash: unknown = this.board.saveFlash(), kind = this.kind): Rig<Board> {
    return new Rig(kind, this.project, this.firmware, flash).boot();
  }
}

/** A blank board, with the firmware built for it. */
export async function blankRig<Board extends TestBoard>(kind: BoardKind<Board>, project: Project) {
  return new Rig(kind, project, await buildFirmware(project)).boot();
}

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
  const first = await (await blankRig(kind, project)).flash();
  return (flash) => first.copy(flash);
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

/** Reads words of the tree's pool straight from RAM, which costs the board nothing. */
export async function poolReader(rig: Rig<EmulatedBoard>): Promise<(slot: number) => number> {
  const pool = await rig.talk((client) => client.run("return E.getAddressOf(pool,true)"));
  return (slot) => rig.board.readMemory(Number(pool) + 4 * slot, 4).readInt32LE();
}
