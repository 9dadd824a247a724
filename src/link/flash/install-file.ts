import { checksum } from "../../base/checksum.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { BOOT_FILE, type Firmware } from "../../robot/firmware.js";
import { storageFor } from "../../robot/fit.js";
import type { Project } from "../../robot/project.js";
import { Op, type Frame } from "../../runtime/protocol.js";
import { call } from "../scripts/call.js";
import {
  mayInstall,
  mayRequire,
  runOnlyOn,
  startInstaller,
  tryOut,
  writeFiles,
} from "../scripts/minified.js";
import { LEAST_VERSION } from "../vet.js";
import { REPLACED, RESET_FILES, resetCode, SETTINGS, TAME_WATCHDOG } from "./steps.js";
import { stopWheels } from "./stop-wheels.js";

/** It makes lines of under 256 bytes, with what the tools add. */
const LINE_BYTES = 153;
/** For the installer's own code and work, beside what it installs. */
const SPARE_VARIABLES = 400;

/**
 * What `flash` does, as a program for Espruino's own tools, or nothing if the board's memory is too
 * small. The tools read no replies, and a UART drops what comes during a write to flash. So the lines
 * only fill buffers, and Storage is touched after the last of them, if the checksums are right.
 * Being base64, none of it looks to the tools like a module to fetch or code to compile.
 */
export function installFile(
  project: Project,
  firmware: Firmware,
  tree: BuiltTree,
): string | undefined {
  const { board } = project;
  const firstWrite = `1 ${tree.image.bytes}`;
  const slot = `${checksum(firstWrite)} ${firstWrite}`;
  const files = firmware.code + slot;
  const steps = installer(project, firmware, slot, storageFor(firmware, tree));
  const bytes = files.length + steps.length;
  if (bytes / board.variableBytes + SPARE_VARIABLES > board.variables) return undefined;

  return [
    "// Made by `espalier build`. Send it to RAM, with the `espruino` command or the Espruino IDE.",
    // A watchdog outlives the tools' reset(), and so does PWM on some boards.
    `${TAME_WATCHDOG};`,
    `${call(runOnlyOn, board.espruinoIds, stopWheels(project))};`,
    `$I=[new Uint8Array(${files.length}),new Uint8Array(${steps.length})];`,
    ...fill("$I[0]", files),
    ...fill("$I[1]", steps),
    `${call(startInstaller, checksum(files), checksum(steps))};`,
    "",
  ].join("\n");
}

function* fill(buffer: string, text: string): Generator<string> {
  for (let at = 0; at < text.length; at += LINE_BYTES) {
    yield `${buffer}.set(atob("${btoa(text.slice(at, at + LINE_BYTES))}"),${at});`;
  }
}

/** It is in steps, so that the memory which each takes is free again for the next. */
function installer(project: Project, firmware: Firmware, slot: string, bytes: number): string {
  const { board, config } = project;
  // The firmware tells of a fault only in answer to a request.
  const askForFault: Frame = [2, Op.Run, 0, btoa("$I(machine.fault)")];
  return [
    call(mayInstall, {
      boardIds: board.espruinoIds,
      // A described board's name is the user's, and may hold anything.
      boardName: board.name.replace(/[^ -~]/g, "?"),
      least: LEAST_VERSION,
      bytes,
      replaced: REPLACED,
    }),
    ...(firmware.modulesOnBoard.length > 0 ? [call(mayRequire, firmware.modulesOnBoard)] : []),
    call(writeFiles, {
      bytes,
      replaced: REPLACED,
      settings: SETTINGS,
      resetFiles: RESET_FILES,
      resetCode: resetCode(project),
      firmware: { at: 0, size: firmware.code.length, crc: checksum(firmware.code) },
      tree: { at: firmware.code.length, size: slot.length, crc: checksum(slot) },
      countsDown: config.startAfterMs !== undefined,
    }),
    call(tryOut, BOOT_FILE, firmware.bootCode, checksum(askForFault.join()), askForFault),
  ].join("&&");
}
