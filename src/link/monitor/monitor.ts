import { relative } from "pathe";
import { UserError } from "../../base/errors.js";
import { printable } from "../../base/words.js";
import { isDead, readingText } from "../../compiler/channels.js";
import { sceneOf } from "../../desk/frames.js";
import type { Header, Tick } from "../../desk/recording/format.js";
import { Player } from "../../desk/recording/player.js";
import { headerOf } from "../../desk/recording/words.js";
import type { Frame, RobotState, Scene } from "../../desk/scene.js";
import { leastLogBytes } from "../../robot/black-box/fit.js";
import { logBytesOf } from "../../robot/black-box/plan.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import type { Project } from "../../robot/project.js";
import { Slot } from "../../runtime/abi.js";
import { Ring } from "../../runtime/black-box/layout.js";
import { RunMode, State } from "../../runtime/protocol.js";
import { fetchPiece, runFactsIfAny } from "../black-box/door.js";
import { lastFault } from "../black-box/files.js";
import { UNTOLD_FAULT } from "../black-box/reader.js";
import { treeOfImage } from "../black-box/source.js";
import type { BoardClient, BoardStatus } from "../client.js";
import { describeState, explainFault } from "../status.js";
import { storeTunedParams } from "../storing.js";
import { parseAssignment } from "./assignment.js";
import { RingLink } from "./ring-link.js";

/** The robot at its latest tick, besides what the frame says. */
export interface Vitals {
  readonly running: boolean;
  /** The scene's gauges, in words. */
  readonly readings: readonly [name: string, text: string][];
  readonly ticks: number;
  readonly lateTicks: number;
  readonly droppedTicks: number;
  readonly tickMs: number;
  readonly tickTookMs: number;
}

export interface Polled {
  readonly ticks: Tick[];
  readonly frames: Frame[];
}

/** The ring's own door is tried first, as it delays no tick. */
async function lookAt(client: BoardClient, { shape }: Project) {
  const piece = await fetchPiece(client, Ring.Afresh, { ...shape, asMonitor: true });
  if (piece) return { image: piece.image!, hasBox: true };
  const hasBox = (await runFactsIfAny(client)) !== undefined;
  return { image: (await client.status()).image, hasBox };
}

/** A state that the ring does not show. */
function heldState(facts: Pick<BoardStatus, "mode" | "state">): RobotState {
  return { kind: "held", text: describeState({ ...facts, held: false }, []) };
}

/** Follows a running robot. Its methods must be called one at a time. */
export class Monitor {
  readonly scene: Scene;
  readonly header: Header;
  private readonly player: Player;
  private readonly link: RingLink;
  private droppedTicks = 0;
  /** Ticks that have been fetched, and are kept until the board has said what the ring does not. */
  private readonly waiting: Tick[] = [];
  /** What a robot that is not running is doing, if it is not just stopped. */
  private standby?: RobotState;
  /** The robot has been started from here, and the log has yet to get that far. */
  private awaitsStart = false;

  private constructor(
    readonly client: BoardClient,
    project: Project,
    private readonly tree: BuiltTree,
  ) {
    const { compiled, file } = tree;
    this.scene = sceneOf(compiled, file, `live on ${client.console.port.name}`);
    this.header = headerOf(compiled, relative(project.root, file));
    this.player = new Player(compiled, this.header);
    this.link = new RingLink(client, project, tree);
  }

  static async attach(
    client: BoardClient,
    project: Project,
    file?: string,
    treeName?: string,
  ): Promise<Monitor> {
    const { image, hasBox } = await lookAt(client, project);
    if (image === 0) throw new UserError("The board has no tree. Run `espalier upload`.");
    const tree = treeOfImage(
      project,
      image,
      { file, treeName },
      (tried) =>
        `The board's tree is not ${tried} as it is now. Run \`espalier upload\`, or name the board's tree.`,
    );
    const monitor = new Monitor(client, project, tree);
    if (!hasBox || logBytesOf(project) < leastLogBytes(tree)) await monitor.link.borrow();
    // From here on no tick is missed, so a start that comes next is recorded from its beginning.
    await monitor.link.pull();
    return monitor;
  }

  /** Asks the board once, and gives what has happened since the last time. */
  async poll(): Promise<Polled> {
    if (this.waiting.length === 0) this.waiting.push(...(await this.link.pull()));
    const hasStopped = this.waiting.some(({ key }) => key?.running === false) && !this.awaitsStart;
    if (hasStopped || this.waiting.some(({ key, fault }) => fault ?? key?.fault))
      await this.askWhy();
    if (this.waiting.some(({ key }) => key?.running)) this.awaitsStart = false;
    const ticks = this.waiting.splice(0);
    return { ticks, frames: ticks.flatMap((tick) => this.frameOf(tick) ?? []) };
  }

  private frameOf(tick: Tick): Frame | undefined {
    this.droppedTicks += tick.key?.dropped ?? 0;
    const played = this.player.play(tick);
    if (!played) return undefined;
    const { kind } = played.frame.state;
    const isStill = this.player.run.running && this.link.reader.wheelsStill;
    const unlogged = isStill
      ? heldState({ mode: RunMode.WheelsStill })
      : kind === "stopped" && this.standby;
    const frame = unlogged ? { ...played.frame, state: unlogged } : played.frame;
    if (!played.difference) return frame;
    this.link.rejoin();
    const [left, right] = tick.motors;
    const text = `The statuses are out of step with the robot. ${played.difference}`;
    return { ...frame, motors: { left, right }, events: [{ kind: "note", text }] };
  }

  /** Asks what has stopped the robot. With no tick at stake, a full request does no harm. */
  private async askWhy(): Promise<void> {
    const status = await this.client.status();
    const isOnStandby = status.state === State.Countdown || status.state === State.Testing;
    this.standby = isOnStandby ? heldState(status) : undefined;
    const untold = this.waiting
      .flatMap((tick) => tick.fault ?? tick.key?.fault ?? [])
      .findLast(({ message }) => message === UNTOLD_FAULT);
    if (!untold) return;
    const { fault, image } = await lastFault(this.client, status);
    if (!fault) return;
    untold.message = explainFault(fault.message);
    untold.node = image === this.tree.image.id ? fault.node : undefined;
  }

  /** Whether the robot has made ticks that have yet to be fetched. */
  get isBehind(): boolean {
    return this.link.isBehind;
  }

  get vitals(): Vitals {
    const { pool, running } = this.player.run;
    const { sensors, tickMs } = this.tree.compiled.shape;
    return {
      running,
      readings: sensors
        .filter(({ unit }) => unit)
        .map((sensor) => [
          sensor.name,
          isDead(sensor, pool) ? "dead: no answer" : readingText(sensor, pool[sensor.slot]),
        ]),
      ticks: pool[Slot.Ticks],
      lateTicks: pool[Slot.Late],
      droppedTicks: this.droppedTicks,
      tickMs,
      tickTookMs: this.link.tickTookMs,
    };
  }

  /** What is wrong with a `name = value`, if anything. */
  objectionTo(line: string): string | undefined {
    const assignment = parseAssignment(line, this.tree.compiled.map);
    return typeof assignment === "string" ? assignment : undefined;
  }

  /** Carries out `stop`, `start`, `store` or `name = value`, and says what came of it. */
  async obey(command: string): Promise<string> {
    if (command === "stop") return this.client.stop().then(() => "Stopped the robot.");
    if (command === "start") return this.start();
    if (command === "store") return this.store();
    const assignment = parseAssignment(command, this.tree.compiled.map);
    if (typeof assignment === "string") return assignment;
    const { variable, word, written } = assignment;
    await this.link.set(variable, word);
    const note = variable.role === "param" ? " To keep it, use `store`." : "";
    return `Set ${variable.name} to ${written}.${note}`;
  }

  private async start(): Promise<string> {
    await this.client.start();
    [this.awaitsStart, this.standby] = [true, undefined];
    return "Started the robot.";
  }

  private async store(): Promise<string> {
    const wasRunning = this.vitals.running;
    const tuned = await storeTunedParams(this.client);
    if (tuned.length === 0) return "Nothing to store: every param is as a power-up would leave it.";
    const pause = wasRunning ? " The robot stopped for that, and its tree has begun again." : "";
    return printable(`Stored ${tuned.join(", ")}.${pause}`);
  }
}
