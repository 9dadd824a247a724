import { relative, resolve } from "pathe";
import { UserError } from "../../base/errors.js";
import { shortPath } from "../../base/paths.js";
import { isDead, readingText } from "../../compiler/channels.js";
import { holderAmong } from "../../compiler/parts.js";
import { sceneOf } from "../../desk/frames.js";
import type { Header, Tick } from "../../desk/recording/format.js";
import { Player } from "../../desk/recording/player.js";
import { headerOf } from "../../desk/recording/words.js";
import type { Frame, Scene } from "../../desk/scene.js";
import { buildTree, type BuiltTree } from "../../robot/built-tree.js";
import type { Project } from "../../robot/project.js";
import { Slot } from "../../runtime/abi.js";
import type { BoardClient } from "../client.js";
import { recallTree } from "../records.js";
import { parseAssignment } from "./assignment.js";
import { TapLink } from "./tap-link.js";

/** The robot at its latest tick, besides what the frame says. */
export interface Vitals {
  readonly running: boolean;
  readonly fault?: string;
  /** The kind of sensor that is dead and holds the motors, if one is. */
  readonly heldBy?: string;
  /** The scene's gauges, in words. */
  readonly readings: readonly [name: string, text: string][];
  readonly ticks: number;
  readonly lateTicks: number;
  readonly droppedTicks: number;
  readonly tickMs: number;
  readonly tickTookMs: number;
}

/** The source of the tree that the board holds: a named file, or the one last uploaded. */
async function treeOnBoard(
  client: BoardClient,
  project: Project,
  given?: string,
): Promise<BuiltTree> {
  const { image } = await client.status();
  if (image === 0) throw new UserError("The board has no tree. Run `espalier upload`.");
  const record = given === undefined ? recallTree(project, image) : undefined;
  const file = given ?? shortPath(resolve(project.root, record?.file ?? project.config.tree));
  const config = { ...project.config, emitter: record?.emitter ?? project.config.emitter };
  const tree = buildTree({ ...project, config }, file, record?.sources[record.file]);
  if (tree.image.id === image) return tree;
  throw new UserError(
    `The board's tree is not ${file} as it is now. Run \`espalier upload\`, or name the board's tree.`,
  );
}

/** Follows a running robot. Its methods must be called one at a time. */
export class Monitor {
  readonly scene: Scene;
  readonly header: Header;
  private readonly player: Player;
  private readonly link: TapLink;
  private droppedTicks = 0;

  private constructor(
    private readonly client: BoardClient,
    project: Project,
    private readonly tree: BuiltTree,
  ) {
    const { compiled, file } = tree;
    this.scene = sceneOf(compiled, file, `live on ${client.console.port.name}`);
    this.header = headerOf(compiled, relative(project.root, file));
    this.player = new Player(compiled, this.header);
    this.link = new TapLink(client, project.board, tree);
  }

  static async attach(client: BoardClient, project: Project, file?: string): Promise<Monitor> {
    const monitor = new Monitor(client, project, await treeOnBoard(client, project, file));
    await monitor.link.attach();
    return monitor;
  }

  /** Asks the board once, and gives what has happened since the last time. */
  async poll(): Promise<{ ticks: Tick[]; frames: Frame[] }> {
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
    return { ticks, frames };
  }

  get vitals(): Vitals {
    const { pool, running } = this.player.run;
    const { sensors, tickMs } = this.tree.compiled.shape;
    return {
      running,
      fault: this.player.fault,
      heldBy: pool[Slot.Held] ? holderAmong(sensors) : undefined,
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

  /** Carries out `stop`, `start` or `name = value`, and says what came of it. */
  async obey(command: string): Promise<string> {
    if (command === "stop") return this.client.stop().then(() => "Stopped the robot.");
    if (command === "start") return this.client.start().then(() => "Started the robot.");
    const assignment = parseAssignment(command, this.tree.compiled.map);
    if (typeof assignment === "string") return assignment;
    const { variable, word, written } = assignment;
    await this.link.set(variable, word);
    const note = variable.role === "param" ? " To keep it, use `espalier set`." : "";
    return `Set ${variable.name} to ${written}.${note}`;
  }

  detach(): Promise<void> {
    return this.link.detach();
  }
}
