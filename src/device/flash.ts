import { UserError } from "../base/errors.js";
import { printable } from "../base/words.js";
import type { Project } from "../project/project.js";
import { FileName } from "../runtime/protocol.js";
import { eraseBoardFiles, isFreeFor, STORAGE, writeBoardFile } from "./board-files.js";
import { BoardClient, identify } from "./client.js";
import { vetBoard } from "./connect.js";
import { BoardConsole, type Identity } from "./console.js";
import { BOOT_FILE, type Firmware } from "./firmware.js";
import { refuseExcess, storageDemand, storageFor, type BuiltTree } from "./fit.js";
import {
  motorsLow,
  REPLACED,
  RESET_FILES,
  resetCode,
  REWRITE_SETTINGS,
  ROOM,
  TAME_WATCHDOG,
} from "./flash-steps.js";
import type { Progress } from "./parts.js";
import type { Port } from "./port.js";
import { rememberFirmware } from "./records.js";
import { explainFault } from "./status.js";
import { uploadTree } from "./upload.js";

export interface FlashOptions {
  onProgress?: Progress;
}

const BREAK_IN_AFTER_MS = 1500;
const RESTART_MS = 200;
const RESTART_TRIES = 10;
const TAMINGS = 4;

/** Finds the project's board on a port, breaking into another program if it must. */
export async function reachBoard(
  port: Port,
  project: Project,
): Promise<{ console: BoardConsole; identity: Identity }> {
  const console = new BoardConsole(port);
  let identity = await console.identify(BREAK_IN_AFTER_MS);
  if (!identity) {
    // One Ctrl-C may only open the debugger.
    port.write("\x03");
    await console.pause(RESTART_MS);
    port.write("\x03");
    // With its memory used up, a board can manage no longer line.
    if (console.chatter.includes("MEMORY")) await reset(console);
    identity = await identify(console, 2 * BREAK_IN_AFTER_MS);
  }
  vetBoard(project.board, identity);
  return { console, identity };
}

/**
 * Replaces the board's program with the firmware and a tree, keeps its settings, and leaves it
 * stopped. The firmware becomes the boot code only once it has run, so that project code which
 * hangs cannot lock the board in a loop of resets.
 */
export async function flashBoard(
  { console }: Awaited<ReturnType<typeof reachBoard>>,
  project: Project,
  firmware: Firmware,
  tree: BuiltTree,
  { onProgress }: FlashOptions = {},
): Promise<BoardClient> {
  const needed = storageFor(firmware, tree);
  await endProgram(console, project, needed);
  await eraseBoardFiles(console, REPLACED);
  await console.evaluate(`${STORAGE}.getFree()<${needed}&&${STORAGE}.compact()`);
  await writeResetCode(console, project);
  await writeBoardFile(console, FileName.Firmware, firmware.code, onProgress).catch(async () => {
    // A power cut in a compaction can leave space that looks free but is not erased.
    await eraseBoardFiles(console, [FileName.Firmware]);
    await console.evaluate(`${STORAGE}.compact()`);
    await writeBoardFile(console, FileName.Firmware, firmware.code, onProgress);
  });
  await moveFirmwareFirst(console);
  rememberFirmware(project, firmware);

  try {
    await uploadTree(await bootBy(console, firmware.bootCode), project, tree);
    await writeBoardFile(console, BOOT_FILE, firmware.bootCode);
    const client = await bootBy(console, "load()");
    if ((await client.status()).image === tree.image.id) return client;
    throw new UserError("The board did not load its tree at boot.");
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw await giveUp(console, error);
  }
}

/** Leaves the board with nothing running and its wheels still, if it has room for `bytes`. */
async function endProgram(console: BoardConsole, project: Project, bytes: number): Promise<void> {
  const room = await console.evaluate<number>(ROOM);
  refuseExcess([storageDemand(bytes, room)], "The build");

  // A watchdog outlives reset(), and so does PWM on some boards.
  await console.evaluate(TAME_WATCHDOG);
  for (let tries = 0; tries < RESTART_TRIES; tries++) {
    await reset(console);
    if (await console.evaluate("!global.$E")) {
      return console.evaluate(motorsLow(project));
    }
  }
  throw new UserError("The board did not carry out `reset()`.");
}

async function reset(console: BoardConsole): Promise<void> {
  console.send("reset()");
  console.noteRestart();
  // Some builds then stop kicking the watchdog, whose period may be too short to wait for a reply.
  for (let i = 0; i < TAMINGS; i++) {
    await console.pause(RESTART_MS / TAMINGS);
    console.send(TAME_WATCHDOG);
  }
}

/** It takes the place of no file of the user's. */
async function writeResetCode(console: BoardConsole, project: Project): Promise<void> {
  const code = resetCode(project);
  if (!code) return;
  for (const name of RESET_FILES) {
    if (await isFreeFor(console, name, code)) return writeBoardFile(console, name, code);
  }
}

/** ESP boards lose track of running code that compaction moves, so nothing rewritten may lie before it. */
async function moveFirmwareFirst(console: BoardConsole): Promise<void> {
  await console.evaluate(REWRITE_SETTINGS);
  await console.evaluate(`${STORAGE}.compact()`);
}

/** Has the board run code that brings the firmware up, and checks that it came up well. */
async function bootBy(console: BoardConsole, code: string): Promise<BoardClient> {
  await console.evaluate("delete global.$E");
  for (let tries = 0, hasRun = false; tries < RESTART_TRIES && !hasRun; tries++) {
    console.chatter = "";
    // It is asked only once, as a second run would make a second firmware.
    hasRun = (await console.ask(`delete global.$Q;${code};0`, 1)) !== undefined;
    console.noteRestart();
    await console.pause(RESTART_MS);
    if ((await identify(console)).protocol === 0) continue;
    const client = await BoardClient.connect(console.port);
    const { fault } = await client.status();
    if (!fault) return client;
    throw new UserError(printable(`The firmware met a fault: ${explainFault(fault.message)}`));
  }
  throw new UserError("The board did not start the firmware.");
}

function complaintIn({ chatter }: BoardConsole): string | undefined {
  return /Uncaught .*|OUT OF MEMORY|Execution Interrupted/.exec(chatter)?.[0];
}

async function giveUp(console: BoardConsole, cause: UserError): Promise<UserError> {
  const complaint = complaintIn(console);
  const left = await reset(console)
    .then(() => eraseBoardFiles(console, [BOOT_FILE]))
    .then(
      () => "is left with no program",
      () => "may be left with no program",
    );
  return new UserError(
    `${complaint ? printable(`The board reported: ${complaint}`) : cause.message}\n` +
      `The firmware did not come up, so the board ${left}. Look for code that throws,\n` +
      "waits or nests deeply in the robot extension or a leaf's `setup`, then run `espalier flash` again.",
  );
}
