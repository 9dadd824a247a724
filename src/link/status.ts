import { resolve } from "pathe";
import { shortPath } from "../base/paths.js";
import { formatSpan } from "../base/span.js";
import { counted, printable } from "../base/words.js";
import { isDead, placeChannels, readingText } from "../compiler/channels.js";
import { holderAmong, sensorsIn } from "../compiler/parts.js";
import { fallbackOf } from "../robot/machine-code/describe.js";
import type { Project } from "../robot/project.js";
import { Drivers, Limit } from "../runtime/abi.js";
import { BoardFault, RunMode, State } from "../runtime/protocol.js";
import { lastFault } from "./black-box/files.js";
import type { BoardClient, BoardStatus, Kept } from "./client.js";
import { editedSince, recallTree } from "./records.js";
import { describeSettings, nameOf } from "./settings.js";
import { describeStored } from "./storing.js";

export interface SensorReading {
  readonly name: string;
  readonly text: string;
  /** It is dead, or has yet to answer. */
  readonly silent: boolean;
}

/** Names a status's readings, from the firmware's own list of its parts. */
export function readSensors(parts: readonly string[], { words }: BoardStatus): SensorReading[] {
  return placeChannels(sensorsIn(parts)).sensors.map((sensor) => {
    const { name, slot, stale } = sensor;
    if (!isDead(sensor, words))
      return { name, text: readingText(sensor, words[slot]), silent: false };
    const age = words[stale!.ageSlot];
    const silence = age >= Number(Limit.Age) ? "it has never answered" : `no answer for ${age} ms`;
    return { name, text: `dead: ${silence}`, silent: true };
  });
}

/** `describeState` for a caller that has not asked what sensors the robot has. */
export async function askState(client: BoardClient, status: BoardStatus): Promise<string> {
  return describeState(status, status.held ? (await client.info()).parts : []);
}

export function describeState(
  { mode, state, held, fault }: Pick<BoardStatus, "mode" | "state" | "held" | "fault">,
  parts: readonly string[],
): string {
  if (fault) return "stopped by a fault";
  if (state === State.Countdown) return "counting down to a start";
  if (state === State.Testing) return "held for `doctor`, until its button or `espalier stop`";
  if (mode === RunMode.Stopped) return "stopped";
  if (mode === RunMode.WheelsStill) return "running, with the motors off";
  return held ? `running, but a dead ${holderAmong(sensorsIn(parts))} holds the motors` : "running";
}

/** The tree's file, if it was uploaded from this project. */
export function describeTree(image: number, project?: Project): string {
  if (image === 0) return "none";
  const record = project && recallTree(project, image);
  return record
    ? shortPath(resolve(project.root, record.file))
    : `image ${image}, not uploaded from here`;
}

/** Spells out the faults that the board has only a short name for. */
export function explainFault(message: string): string {
  if (message === String(BoardFault.UncleanReset)) {
    return (
      "the board was reset without a clean stop: by the watchdog (a leaf hung, the console froze " +
      "or the timer was lost), by a loss of power, or after a fault"
    );
  }
  if (!message.startsWith(BoardFault.Interrupted)) return message;
  return message.includes("MEMORY")
    ? "the board ran out of memory"
    : "the tick was interrupted, by Ctrl-C or by running out of stack";
}

export function describeFault(
  { fault, image }: Pick<BoardStatus, "fault" | "image">,
  project?: Project,
): string | undefined {
  if (!fault) return undefined;
  const what = explainFault(fault.message);
  if (fault.node === undefined) return printable(what);
  const record = project && recallTree(project, image);
  const node = record?.map.nodes[fault.node];
  if (!record || !node) return printable(`node ${fault.node}: ${what}`);
  const place = formatSpan({
    ...node.span,
    file: shortPath(resolve(project.root, node.span.file)),
  });
  const isEdited = editedSince(project, record).includes(node.span.file);
  const caveat = isEdited ? " (that line is as it was uploaded: the file has changed since)" : "";
  return printable(`${place}: ${node.name}: ${what}${caveat}`);
}

/** `describeFault` for the last fault since a start, which may have come before a power-up. */
export async function lastFaultText(
  client: BoardClient,
  status: BoardStatus,
  project?: Project,
): Promise<string | undefined> {
  return describeFault(await lastFault(client, status), project);
}

export function table(rows: readonly (readonly [string, string | undefined | false])[]): string {
  const shown = rows.filter(([, text]) => text);
  const width = Math.max(...shown.map(([label]) => label.length));
  return shown.map(([label, text]) => printable(`${label.padEnd(width)}  ${text}`)).join("\n");
}

async function describeRules(client: BoardClient, { rules }: Kept): Promise<string | false> {
  const counts = await client.wordsOf(rules);
  const broken = rules.flatMap(([name], place) =>
    counts[place] === 0 ? [] : `${name} broken ${counted(counts[place], "time")}`,
  );
  return rules.length > 0 && `${broken.join(", ") || "none broken"} since the start`;
}

/** All that `espalier status` says. */
export async function reportStatus(client: BoardClient, project?: Project): Promise<string> {
  const status = await client.status();
  const { parts } = await client.info();
  const kept = await client.readSettings();
  const { settings } = kept;
  const { board, version } = client.identity;
  const { ticks, lateTicks, runningMs, motors } = status;
  const unsaved = status.saved ? "" : " (in RAM only)";
  return table([
    ["Robot", nameOf(settings)],
    ["Board", `${board}, Espruino ${version}`],
    ["State", describeState(status, parts)],
    ["Fault", await lastFaultText(client, status, project)],
    ["Tree", describeTree(status.image, project) + unsaved],
    ["Ticks", ticks > 0 && `${ticks} in ${(runningMs / 1000).toFixed(1)} s, ${lateTicks} late`],
    [
      "Drivers",
      status.drivers === Drivers.MachineCode ? "machine code" : fallbackOf(status.drivers),
    ],
    [
      "Lease",
      status.lapses > 0 &&
        `ran out ${counted(status.lapses, "time")} since the start, and held the motors`,
    ],
    ["Rules", ticks > 0 && (await describeRules(client, kept))],
    ["Motors", status.mode === RunMode.Driving && `left ${motors.left}, right ${motors.right}`],
    ...readSensors(parts, status).map(({ name, text }) => [name, text] as const),
    ["Settings", describeSettings(settings).join(", ")],
    ["Stored", (await describeStored(client, kept)).join(", ")],
  ]);
}
