import { printable, UserError } from "../language/diagnostics.js";
import type { Project } from "../project/project.js";
import { FileName } from "../runtime/protocol.js";
import { BoardClient, identify, type Progress } from "./client.js";
import { vetBoard } from "./connect.js";
import { BoardConsole, checksum, type Identity } from "./console.js";
import { writeWithEspruinoTools, type FileWriter } from "./espruino-tools.js";
import { motorPins } from "./firmware-source.js";
import { BOOT_FILE, type Firmware } from "./firmware.js";
import { refuseExcess, storageDemand, storageFor, type BuiltTree } from "./fit.js";
import type { Port } from "./port.js";
import { rememberFirmware } from "./records.js";
import { uploadTree } from "./upload.js";

export interface FlashOptions {
  onProgress?: Progress;
  /** By default the `espruino` package, which keeps real time. */
  writeFile?: FileWriter;
}

const STORAGE = 'require("Storage")';
const SLOTS = [0, 1];
/** The boot file goes first, so that nothing runs from a half-cleared Storage. `.varimg` is from `save()`. */
const REPLACED = [
  BOOT_FILE,
  ".varimg",
  FileName.Firmware,
  FileName.Running,
  ...SLOTS.map((slot) => FileName.Tree + slot),
];
const SETTINGS = SLOTS.map((slot) => FileName.Settings + slot);

const BREAK_IN_AFTER_MS = 1500;
const RESTART_MS = 200;
const RESTART_TRIES = 10;
const WRITE_TRIES = 2;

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
  { console, identity }: Awaited<ReturnType<typeof reachBoard>>,
  project: Project,
  firmware: Firmware,
  tree: BuiltTree,
  { onProgress, writeFile = writeWithEspruinoTools }: FlashOptions = {},
): Promise<BoardClient> {
  const needed = storageFor(firmware, tree);
  refuseExcess([storageDemand(needed, await roomOnceCleared(console))], "The build");

  // A watchdog outlives reset(), and so does PWM on some boards.
  await console.evaluate("E.enableWatchdog(2)");
  await restart(console, "reset()", false);
  await console.evaluate(`digitalWrite([${motorPins(project).join()}],0)`);
  await console.evaluate(`${JSON.stringify(REPLACED)}.forEach(function(f){${STORAGE}.erase(f)})`);

  const file = {
    name: FileName.Firmware,
    code: firmware.code,
    version: identity.version,
    throttle: !project.board.usb,
  };
  for (let tries = 1; ; tries++) {
    await console.evaluate(`${STORAGE}.getFree()<${needed}&&${STORAGE}.compact()`);
    await writeFile(console.port, file, onProgress);
    await moveFirmwareFirst(console);
    if (await holds(console, FileName.Firmware, firmware.code)) break;
    if (tries === WRITE_TRIES) throw notVerified();
  }
  rememberFirmware(project, firmware);

  const client = await tryOut(console, project, tree);
  await client.stop();
  await console.evaluate(`${STORAGE}.write("${BOOT_FILE}",'${firmware.bootCode}')`);
  if (await holds(console, BOOT_FILE, firmware.bootCode)) return client;
  await console.evaluate(`${STORAGE}.erase("${BOOT_FILE}")`);
  throw notVerified();
}

function roomOnceCleared(console: BoardConsole): Promise<number> {
  const sizes = `function(n,f){return n+(${STORAGE}.read(f)||"").length}`;
  const stats = `${STORAGE}.getStats()`;
  return console.evaluate(
    `${JSON.stringify(REPLACED)}.reduce(${sizes},${stats}.freeBytes+${stats}.trashBytes)`,
  );
}

/** ESP boards lose track of running code that compaction moves, so nothing rewritten may lie before it. */
async function moveFirmwareFirst(console: BoardConsole): Promise<void> {
  const rewrite = `function(f,s){s=${STORAGE};var d=s.read(f);if(d){d=btoa(d);s.erase(f);s.write(f,atob(d))}}`;
  await console.evaluate(`${JSON.stringify(SETTINGS)}.forEach(${rewrite})`);
  await console.evaluate(`${STORAGE}.compact()`);
}

async function holds(console: BoardConsole, name: string, content: string): Promise<boolean> {
  return (await console.evaluate(`E.CRC32(${STORAGE}.read("${name}")||"")`)) === checksum(content);
}

function notVerified(): UserError {
  return new UserError(
    "The firmware on the board does not match what was sent, and will not run.\n" +
      "Check the cable, then run `espalier flash` again.",
  );
}

async function tryOut(
  console: BoardConsole,
  project: Project,
  tree: BuiltTree,
): Promise<BoardClient> {
  try {
    await restart(console, `load("${FileName.Firmware}")`, true);
    const client = await BoardClient.connect(console.port);
    const { fault } = await client.status();
    if (fault) throw new UserError(printable(`The robot extension failed: ${fault.message}`));
    await uploadTree(client, project, tree);
    return client;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const printed = /Uncaught .*/.exec(console.chatter)?.[0];
    throw new UserError(
      `${printed ? printable(`The board reported: ${printed}`) : error.message}\n` +
        "The firmware did not come up, so the board is left with no program. Look for code that\n" +
        "throws or waits in the robot extension or a leaf's `setup`, then run `espalier flash` again.",
    );
  }
}

async function restart(
  console: BoardConsole,
  command: string,
  hasEspalier: boolean,
): Promise<void> {
  console.chatter = "";
  for (let tries = 0; tries < RESTART_TRIES && !console.chatter.includes("Uncaught"); tries++) {
    console.send(command);
    await console.pause(RESTART_MS);
    if ((await identify(console)).protocol > 0 === hasEspalier) return;
  }
  throw new UserError(`The board did not carry out \`${command}\`.`);
}
