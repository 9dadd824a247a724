import { formatDiagnostic } from "../base/diagnostics.js";
import type { BoardClient } from "../link/client.js";
import type { Progress } from "../link/parts.js";
import { describeOverrides } from "../link/settings.js";
import { askState, describeFault } from "../link/status.js";
import { console } from "../node/console.js";
import type { BuiltTree } from "../robot/built-tree.js";
import { cpuShare, cpuWarnings } from "../robot/cpu-share.js";
import type { Firmware } from "../robot/firmware.js";
import type { Project } from "../robot/project.js";
import { slowTickWarnings } from "../robot/slow-tick.js";

const BAR_WIDTH = 30;

/** Draws on a terminal, and clears itself when full. Into a pipe it writes nothing. */
export function progressBar(label: string, stream: NodeJS.WriteStream = process.stderr): Progress {
  return (sent, total) => {
    if (!stream.isTTY) return;
    const bar = "#".repeat(Math.floor((BAR_WIDTH * sent) / total)).padEnd(BAR_WIDTH, "-");
    stream.write(sent < total ? `\r${label} [${bar}] ${sent}/${total} bytes` : "\r\x1b[K");
  };
}

export function warn(messages: readonly string[]): void {
  for (const message of messages) console.error(`warning: ${message}`);
}

export function warnAboutTree(project: Project, tree: BuiltTree): void {
  const { warnings, sources } = tree.compiled;
  for (const warning of [...warnings, ...slowTickWarnings(project, tree)])
    console.error(formatDiagnostic(warning, sources));
}

/** For after any change of tree, since what `set` has stored outlasts them all. */
export async function warnAboutStoredParams(client: BoardClient): Promise<void> {
  const { settings, tunable } = await client.readSettings();
  warn(describeOverrides(settings, tunable));
}

/** Says how a command has left the robot, and returns the exit code. */
export async function reportState(client: BoardClient, project?: Project): Promise<number> {
  const status = await client.status();
  console.log(`The robot is ${await askState(client, status)}.`);
  if (status.fault) console.error(`error: ${describeFault(status, project)}`);
  return status.fault ? 1 : 0;
}

export function warnAboutPace(project: Project, firmware: Firmware, tree: BuiltTree): void {
  // A tick that is far too slow has a warning of its own.
  if (slowTickWarnings(project, tree).length > 0) return;
  warn(cpuWarnings(project, cpuShare(project, firmware, tree)));
}
