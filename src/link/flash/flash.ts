import { UserError } from "../../base/errors.js";
import { listOf, printable } from "../../base/words.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { BOOT_FILE, type Firmware } from "../../robot/firmware.js";
import { refuseExcess, storageDemand, storageFor } from "../../robot/fit.js";
import type { Project } from "../../robot/project.js";
import { FileName } from "../../runtime/protocol.js";
import { BoardClient, identify } from "../client.js";
import { BoardConsole, type Identity } from "../console.js";
import type { Progress } from "../parts.js";
import type { Port } from "../port.js";
import { rememberFirmware } from "../records.js";
import { call } from "../scripts/call.js";
import {
  eraseFiles,
  isFreeFor,
  lackingModules,
  makeRoom,
  rewriteFiles,
  roomWithout,
} from "../scripts/minified.js";
import { explainFault } from "../status.js";
import { uploadTree } from "../upload.js";
import { vetBoard } from "../vet.js";
import { writeBoardFile } from "./board-files.js";
import { REPLACED, RESET_FILES, resetCode, SETTINGS, TAME_WATCHDOG } from "./steps.js";
import { stopWheels } from "./stop-wheels.js";

export interface FlashOptions {
  onProgress?: Progress;
}

const BREAK_IN_AFTER_MS = 1500;
const RESTART_MS = 200;
const RESTART_TRIES = 10;
const TAMINGS = 4;
const COMPACT = 'require("Storage").compact()';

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
  await vetModules(console, firmware.modulesOnBoard);
  await endProgram(console, project, needed);
  await console.evaluate(call(eraseFiles, REPLACED));
  await console.evaluate(call(makeRoom, needed));
  await writeResetCode(console, project);
  await writeBoardFile(console, FileName.Firmware, firmware.code, onProgress).catch(async () => {
    // A power cut in a compaction can leave space that looks free but is not erased.
    await console.evaluate(call(eraseFiles, [FileName.Firmware]));
    await console.evaluate(COMPACT);
    await writeBoardFile(console, FileName.Firmware, firmware.code, onProgress);
  });
  await moveFirmwareFirst(console);
  rememberFirmware(project, firmware);

  const client = await tryOut(console, project, firmware, tree);
  await client.stop();
  await writeBoardFile(console, BOOT_FILE, firmware.bootCode);
  console.dismiss();
  return client;
}

/** Boots once to take in the tree, and again as a power-up will, with the tree in Storage. */
async function tryOut(
  console: BoardConsole,
  project: Project,
  { bootCode }: Firmware,
  tree: BuiltTree,
): Promise<BoardClient> {
  try {
    await uploadTree(await boot(console, bootCode), project, tree);
    await resetSurely(console);
    const client = await boot(console, bootCode);
    if ((await client.status()).image === tree.image.id) return client;
    throw new UserError("The board did not load its tree at boot.");
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const complaint = /Uncaught .*|OUT OF MEMORY|Execution Interrupted/.exec(console.chatter)?.[0];
    // The firmware on trial must not be left for the button to start.
    await reset(console).catch(() => "the link is gone, and the board has been reset or unplugged");
    throw new UserError(
      `${complaint ? printable(`The board reported: ${complaint}`) : error.message}\n` +
        "The firmware was not seen to run, so the board is left with no program. If the cable is sound,\n" +
        "look for code that throws, waits or nests deeply in the robot extension or a leaf's `setup`.\n" +
        "Then run `espalier flash` again.",
    );
  }
}

async function vetModules(console: BoardConsole, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  const lacking = await console.evaluate<string[]>(call(lackingModules, names));
  if (lacking.length === 0) return;
  throw new UserError(
    `The project requires ${listOf(
      lacking.map((name) => `\`${name}\``),
      "and",
    )}, which this board has neither in its Espruino nor in Storage. Nothing was changed.\n` +
      "Save your own in Storage, or take it out of the config's `modules.onBoard`. For one of Espruino's, use a build that has it.",
  );
}

/** Leaves the board with nothing running and its wheels still, if it has room for `bytes`. */
async function endProgram(console: BoardConsole, project: Project, bytes: number): Promise<void> {
  const room = await console.evaluate<number>(call(roomWithout, REPLACED));
  refuseExcess([storageDemand(bytes, room)], "The build");
  await stillBoard(console, project);
}

/** Ends any program, and stops the wheels if there is a project to say where they are. */
export async function stillBoard(console: BoardConsole, project?: Project): Promise<void> {
  // A watchdog outlives reset(), and so does PWM on some boards.
  await console.evaluate(TAME_WATCHDOG);
  await resetSurely(console);
  if (project) await console.evaluate(stopWheels(project));
}

async function resetSurely(console: BoardConsole): Promise<void> {
  for (let tries = 0; tries < RESTART_TRIES; tries++) {
    await reset(console);
    if (await console.evaluate("!global.$E")) return;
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
    const isFree = await console.evaluate(call(isFreeFor, name, code));
    if (isFree) return writeBoardFile(console, name, code);
  }
}

/** ESP boards lose track of running code that compaction moves, so nothing rewritten may lie before it. */
async function moveFirmwareFirst(console: BoardConsole): Promise<void> {
  await console.evaluate(call(rewriteFiles, SETTINGS));
  await console.evaluate(COMPACT);
}

/** Has the board run its boot code, and checks that the firmware came up well. */
async function boot(console: BoardConsole, code: string): Promise<BoardClient> {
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
