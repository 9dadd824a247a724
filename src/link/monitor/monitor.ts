import { relative, resolve } from "pathe";
import { UserError } from "../../base/errors.js";
import { shortPath } from "../../base/paths.js";
import { printable } from "../../base/words.js";
import { isDead, readingText } from "../../compiler/channels.js";
import { sceneOf } from "../../desk/frames.js";
import type { Header, Tick } from "../../desk/recording/format.js";
import { Player } from "../../desk/recording/player.js";
import { headerOf } from "../../desk/recording/words.js";
import type { Frame, RobotState, Scene } from "../../desk/scene.js";
import { buildTree, type BuiltTree } from "../../robot/built-tree.js";
import type { Project } from "../../robot/project.js";
import { Slot } from "../../runtime/abi.js";
import { RunMode, State } from "../../runtime/protocol.js";
import type { BoardClient, BoardStatus } from "../client.js";
import { recallTree } from "../records.js";
import { describeState } from "../status.js";
import { storeTunedParams } from "../storing.js";
import { parseAssignment } from "./assignment.js";
import { TapLink } from "./tap-link.js";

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

/** The source of the tree that the board holds: a named file, or the one last uploaded. */
async function treeOnBoard(
  client: BoardClient,
  project: Project,
  given?: string,
  treeName?: string,
): Promise<BuiltTree> {
  const { image } = await client.status();
  if (image === 0) throw new UserError("The board has no tree. Run `espalier upload`.");
  const record = given === undefined ? recallTree(project, image) : undefined;
  const file = given ?? shortPath(resolve(project.root, record?.file ?? project.config.tree));
  const config = { ...project.config, emitter: record?.emitter ?? project.config.emitter };
  const tree = buildTree({ ...project, config }, file, {
    text: record?.sources[record.file],
    tree: treeName ?? record?.treeName,
  });
  if (tree.image.id === image) return tree;
  throw new UserError(
    `The board's tree is not ${file} as it is now. Run \`espalier upload\`, or name the board's tree.`,
  );
}

function unloggedState(status: BoardStatus): RobotState | undefined {
  const { mode, state } = status;
  if (mode === RunMode.WheelsStill || state === State.Countdown || state === State.Testing) {
    return { kind: "held", text: describeState(status, []) };
  }
  return undefined;
}

/** Follows a running robot. Its methods must be called one at a time. */
export class Monitor {
  readonly scene: Scene;
  readonly header: Header;
  private readonly player: Player;
  private readonly link: TapLink;
  private droppedTicks = 0;
  /** A state that the tap's log does not show. It can only have begun before the tap went in. */
  private unlogged?: RobotState;
  private mustAskState = false;

  private constructor(
    readonly client: BoardClient,
    project: Project,
    private readonly tree: BuiltTree,
  ) {
    const { compiled, file } = tree;
    this.scene = sceneOf(compiled, file, `live on ${client.console.port.name}`);
    this.header = headerOf(compiled, relative(project.root, file));
    this.player = new Player(compiled, this.header);
    this.link = new TapLink(client, project.board, tree, () => (this.mustAskState = true));
  }

  static async attach(
    client: BoardClient,
    project: Project,
    file?: string,
    treeName?: string,
  ): Promise<Monitor> {
    const tree = await treeOnBoard(client, project, file, treeName);
    const monitor = new Monitor(client, project, tree);
    monitor.unlogged = unloggedState(await client.status());
    await monitor.link.attach();
    return monitor;
  }

  /** Asks the board once, and gives what has happened since the last time. */
  async poll(): Promise<Polled> {
    if (this.mustAskState) this.unlogged = unloggedState(await this.client.status());
    this.mustAskState = false;
    const ticks = await this.link.pull();
    const frames = ticks.flatMap((tick): Frame[] => {
      this.droppedTicks += tick.key?.dropped ?? 0;
      const played = this.player.play(tick);
      if (!played?.difference) return played ? [played.frame] : [];
      this.link.askForKeyframe();
      const [left, right] = tick.motors;
      const text = `The statuses are out of step with the robot. ${played.difference}`;
      return [{ ...played.frame, motors: { left, right }, events: [{ kind: "note", text }] }];
    });
    const { unlogged } = this;
    if (!unlogged) return { ticks, frames };
    this.mustAskState = ticks.some(({ key }) => key) || (ticks.length > 0 && !this.vitals.running);
    return { ticks, frames: frames.map((frame) => ({ ...frame, state: unlogged })) };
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
      tickTookMs: this.link.tickMicros / 1000,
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
    if (command === "start") return this.client.start().then(() => "Started the robot.");
    if (command === "store") return this.store();
    const assignment = parseAssignment(command, this.tree.compiled.map);
    if (typeof assignment === "string") return assignment;
    const { variable, word, written } = assignment;
    await this.link.set(variable, word);
    const note = variable.role === "param" ? " To keep it, use `store`." : "";
    return `Set ${variable.name} to ${written}.${note}`;
  }

  private async store(): Promise<string> {
    const wasRunning = this.vitals.running;
    const tuned = await storeTunedParams(this.client);
    if (tuned.length === 0) return "Nothing to store: every param is as a power-up would leave it.";
    const pause = wasRunning ? " The robot stopped for that, and its tree has begun again." : "";
    return printable(`Stored ${tuned.join(", ")}.${pause}`);
  }

  detach(): Promise<void> {
    return this.link.detach();
  }
}
