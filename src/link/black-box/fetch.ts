import { relative } from "pathe";
import { UserError } from "../../base/errors.js";
import { listOf } from "../../base/words.js";
import { layoutOf } from "../../compiler/shape.js";
import { sceneOf } from "../../desk/frames.js";
import type { Recording, Tick } from "../../desk/recording/format.js";
import { Player } from "../../desk/recording/player.js";
import { headerOf } from "../../desk/recording/words.js";
import type { Note, Run } from "../../desk/scene.js";
import { LOGS_ONLY_WHEN_WATCHED } from "../../robot/black-box/fit.js";
import { isBoxOptional } from "../../robot/black-box/plan.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { fallbackOf } from "../../robot/machine-code/describe.js";
import type { Project } from "../../robot/project.js";
import { Mode, Slot } from "../../runtime/abi.js";
import { Ring, type RunFacts } from "../../runtime/black-box/layout.js";
import type { BoardClient } from "../client.js";
import type { Progress } from "../parts.js";
import { editedSince, recallTree } from "../records.js";
import { explainFault } from "../status.js";
import { askRunFacts, fetchPiece, tooSmallFor, vetted } from "./door.js";
import { checkpointAt, DamagedLog, inCheckpoint, wordAt } from "./entries.js";
import { placed, readSavedRun, savedState, type SavedRun } from "./files.js";
import { LogReader } from "./reader.js";
import { treeOfImage, type NamedTree } from "./source.js";

export interface LogOptions extends NamedTree {
  /** Take the run that is in flash, even if memory has a later one. */
  readonly saved?: boolean;
  readonly onProgress?: Progress;
}

/** The end of a robot's last run. */
export interface FetchedLog {
  readonly recording: Recording;
  /** The same for the viewer, through the tree that the robot ran. Its `notes` are caveats. */
  readonly run: Run;
  /** Where it was, and why it was there. */
  readonly origin: "saved at a fault" | "saved at a press of the button" | "still in memory";
  /** How long the run had lasted at the first of these ticks. */
  readonly startMs: number;
}

const MOST_LOSSES = 9;

/** Fetches the black box's run: the one in flash, unless memory has a later one. */
export async function fetchLog(
  client: BoardClient,
  project: Project,
  { saved = false, onProgress, ...named }: LogOptions = {},
): Promise<FetchedLog> {
  const inMemory = await askRunFacts(client, project);
  const state = await savedState(client);
  const hasRun = !saved && inMemory[1] !== 0;
  const fromFlash =
    state === "latest" || (state === "outdated" && !hasRun)
      ? await readSavedRun(client, onProgress)
      : undefined;
  if (!fromFlash && !hasRun) {
    throw new UserError(
      state === "none"
        ? "The black box has no saved run. It saves one after a fault or a press of the stop button."
        : "The saved run is not whole: the power went while it was being written.",
    );
  }
  const { facts, halves } = fromFlash ?? (await readRing(client, project, inMemory, onProgress));
  const [, image, from, head, checkpoint, fault] = vetted(facts);
  const tree = treeOfImage(
    project,
    image,
    named,
    (file) =>
      `The run in the black box is of another tree than ${file} as it is now, so its lines would be wrong.\n` +
      "Name the tree that the robot ran, or use the project that it was uploaded from.",
  );
  if (from === head) {
    const status = await client.status();
    if (isBoxOptional(project) && fallbackOf(status.drivers))
      throw new UserError(LOGS_ONLY_WHEN_WATCHED);
    if (!fromFlash && status.ticks > 0) throw tooSmallFor(tree);
  }

  const { ticks, wheelsStill } = ticksOfRun(tree, halves, checkpoint - (head - halves.length));
  if (fault) {
    const { message, node } = placed(fault).fault!;
    const isOfThisTree = placed(fault).image === image;
    ticks.at(-1)!.fault = { message: explainFault(message), node: isOfThisTree ? node : undefined };
  }

  const record = named.file === undefined ? recallTree(project, image) : undefined;
  const edited = record ? editedSince(project, record) : [];
  const caveats = [
    edited.length > 0 &&
      `Since this tree was uploaded, ${listOf(edited, "and")} has changed. The lines here are as they were then.`,
    fromFlash &&
      state === "outdated" &&
      "This is not the last run: the robot has been started since it was saved.",
    !fromFlash && state === "outdated" && "An earlier run is in flash, which `--saved` fetches.",
    wheelsStill && "The robot was started with its motors off.",
  ];
  const savedAt = fault ? "saved at a fault" : "saved at a press of the button";
  const origin = fromFlash ? savedAt : "still in memory";
  return { ...played(project, tree, ticks, caveats), origin, startMs: ticks[0].key!.ms };
}

/** Playing the ticks also tells each call of a leaf what it was given. */
function played(
  { root }: Project,
  { compiled, file }: BuiltTree,
  ticks: Tick[],
  caveats: readonly (string | false | undefined)[],
): Pick<FetchedLog, "recording" | "run"> {
  const header = headerOf(compiled, relative(root, file));
  const player = new Player(compiled, header);
  const results = ticks.flatMap((tick) => player.play(tick) ?? []);
  const difference = results.find((each) => each.difference)?.difference;
  const notes = [...caveats, difference && `The log is out of step with the tree. ${difference}`];
  const run = {
    ...sceneOf(compiled, file, "the black box"),
    notes: notes.flatMap((text): Note[] => (text ? [{ tone: "caveat", text }] : [])),
    frames: results.map(({ frame }) => frame),
  };
  return { recording: { header, ticks }, run };
}

/** A running robot may write over the oldest part meanwhile, so the newest is fetched first. */
async function readRing(
  client: BoardClient,
  { shape: { tickMs } }: Project,
  facts: RunFacts,
  onProgress?: Progress,
): Promise<SavedRun> {
  const [, , from, head] = facts;
  let halves: number[] = [];
  for (let end = head; end > from; end = head - halves.length) {
    const stretch: number[] = [];
    const start = Math.max(from, end - Ring.Piece);
    for (let losses = 0; start + stretch.length < end;) {
      const piece = await fetchPiece(client, start + stretch.length, { tickMs, asMonitor: false });
      if (!piece && ++losses === MOST_LOSSES) throw client.console.silence();
      if (piece?.halves.length === 0) {
        onProgress?.(1, 1);
        return { facts, halves };
      }
      stretch.push(...(piece?.halves ?? []));
    }
    halves = [...stretch.slice(0, end - start), ...halves];
    onProgress?.(2 * halves.length, 2 * (head - from));
  }
  return { facts, halves };
}

/** From the oldest checkpoint that is left, up to the stop. `last` is where the latest begins. */
function ticksOfRun(tree: BuiltTree, halves: readonly number[], last: number) {
  const reader = new LogReader(tree);
  const mode = inCheckpoint(layoutOf(tree.compiled.shape).firstFree + Slot.Mode);
  let [start, end] = [halves.length, halves.length];
  let ticks: Tick[];
  try {
    for (let at = last; at >= 0 && at < start;) {
      const head = checkpointAt(halves, at);
      if (!head) throw new DamagedLog();
      // A monitor has had the stopped robot's ticks logged too.
      if (wordAt(halves, at + mode) !== Number(Mode.Running)) end = at;
      start = at;
      at -= head.link;
    }
    ticks = [...reader.take(halves.slice(start, end)), ...reader.end()];
  } catch (error) {
    if (!(error instanceof DamagedLog)) throw error;
    throw new UserError("The run in the black box is damaged.");
  }
  if (ticks.length > 0) return { ticks, wheelsStill: reader.wheelsStill };
  throw new UserError(
    "The black box holds none of the last run's ticks. The run had none, or a monitor has watched the stopped robot since.",
  );
}
