import { resolve } from "pathe";
import { UserError } from "../../base/errors.js";
import { shortPath } from "../../base/paths.js";
import { printable } from "../../base/words.js";
import { compileFile, type CompiledTree } from "../../compiler/compile.js";
import type { Project } from "../../robot/project.js";
import { Slot } from "../../runtime/abi.js";
import { BrokenRules, type BrokenRule } from "../broken-rules.js";
import { sceneOf } from "../frames.js";
import type { Frame, Motors, Run } from "../scene.js";
import type { Header, Recording } from "./format.js";
import { Player } from "./player.js";

export interface ReplayedTick {
  /** Since the recording began. */
  readonly ms: number;
  /** What the tree commands at the desk, and what the robot commanded. */
  readonly motors: Motors;
  readonly recordedMotors: Motors;
}

export interface Parting {
  /** A place in the replay's `ticks`. */
  readonly tick: number;
  readonly ms: number;
  readonly reason: string;
  /** A tree in a new form, or a real leaf with a state, joined the run part-way, which may be the whole cause. */
  readonly approximate: boolean;
}

export interface Replay {
  readonly ticks: readonly ReplayedTick[];
  /** About how many ticks the robot had to leave out. Nothing is known of those. */
  readonly droppedTicks: number;
  /** The first tick in which the tree and the robot differ. */
  readonly parting?: Parting;
  /** The tree's rules that the run breaks, the earliest first. */
  readonly brokenRules: readonly BrokenRule[];
  /** With `realLeaves`: those that ran, and by name why each of the others gave its recorded answers. */
  readonly leaves?: {
    readonly ran: readonly string[];
    readonly recorded: Readonly<Record<string, string>>;
  };
}

/** A replay with what it takes to show it. */
export interface ShownReplay extends Replay {
  readonly run: Run;
  readonly isEdited: boolean;
  readonly gaps: number;
  /** How many of the ticks found the robot running. */
  readonly runningTicks: number;
}

/** By default the tree is the one that the robot ran, as its file is now. */
export function replayOn(
  project: Project,
  file: string,
  recording: Recording,
  given?: string,
  treeName = given === undefined ? recording.header.treeName : undefined,
  options: { realLeaves?: boolean } = {},
): ShownReplay {
  const tree = given ?? shortPath(resolve(project.root, recording.header.tree));
  const compiled = compileFile(project.files, tree, project.shape, { tree: treeName });
  refuseOtherRobot(file, recording.header, compiled);

  const player = new Player(compiled, recording.header, options);
  const { realLeaves } = player;
  const frames: Frame[] = [];
  const ticks: ReplayedTick[] = [];
  let parting: Parting | undefined;
  let runningTicks = 0;
  const broken = new BrokenRules();
  for (const tick of recording.ticks) {
    const ticksBefore = tick.key?.ticks ?? player.run.pool[Slot.Ticks];
    const played = player.play(tick);
    if (!played) continue;
    let { frame } = played;
    broken.see(player.run, frame.ms);
    if (played.difference && !parting) {
      const reason = printable(played.difference);
      const approximate =
        player.isApproximate || (player.hasJoinedLate && !!realLeaves?.haveMemory);
      parting = { tick: ticks.length, ms: frame.ms, reason, approximate };
      frame = { ...frame, events: [...(frame.events ?? []), { kind: "note", text: reason }] };
    }
    if (player.run.pool[Slot.Ticks] !== ticksBefore) runningTicks++;
    const [left, right] = tick.fault ? [0, 0] : tick.motors;
    const recordedMotors = { left, right };
    frames.push({ ...frame, recordedMotors });
    ticks.push({ ms: frame.ms, motors: frame.motors, recordedMotors });
  }

  const gaps = recording.ticks.flatMap(({ key }) => key?.dropped || []);
  return {
    ticks,
    parting,
    brokenRules: broken.all,
    leaves: realLeaves && {
      ran: realLeaves.ran,
      recorded: Object.fromEntries(realLeaves.recorded),
    },
    runningTicks,
    gaps: gaps.length,
    droppedTicks: gaps.reduce((sum, dropped) => sum + dropped, 0),
    isEdited: player.isEdited,
    run: { ...sceneOf(compiled, tree, `replay of ${file}`), frames },
  };
}

function refuseOtherRobot(
  file: string,
  { sensors, tickMs }: Header,
  { shape }: CompiledTree,
): void {
  const unrecorded = shape.sensors.find(({ name }) => !sensors.includes(name));
  if (!unrecorded && tickMs === shape.tickMs) return;
  const fault = unrecorded
    ? `has no readings of \`${unrecorded.name}\``
    : `ticks every ${tickMs} ms, not ${shape.tickMs}`;
  throw new UserError(`${file} is of another robot: it ${fault}. Name its config with --config.`);
}
