import type { EspruinoProcess, EspruinoUtilities, Storage } from "../espruino.js";
import { FileName, Space, type Frame } from "../protocol.js";
import { eraseFiles, isFreeFor, makeRoom, rewriteFiles, roomWithout } from "./storage.js";

/** The file for Espruino's own tools fills these. Being apart, neither needs copying to be used. */
declare const $I: [files: Uint8Array, installer: Uint8Array];
declare const E: EspruinoUtilities;
declare const global: {
  $E?: (crc: number, frame: Frame) => void;
  $I?: typeof $I | ((fault?: { error: unknown }) => void);
};
declare const process: EspruinoProcess & { env: { MODULES?: string } };
declare function print(text: string): void;
declare function require(module: "Storage"): Storage;
declare function reset(): void;
declare function setTimeout(handler: string | (() => void), ms: number): void;

const enum Wait {
  /** The IDE sends Ctrl-C unless a prompt soon follows the last line. */
  PromptMs = 200,
  StartMs = 200,
}

/** A stretch of a text, and its checksum. */
interface Stretch {
  at: number;
  size: number;
  crc: number;
}

interface Needs {
  boardIds: readonly string[];
  boardName: string;
  /** The oldest Espruino that will do. */
  least: { major: number; minor: number };
  /** Of Storage, once the `replaced` files are gone. */
  bytes: number;
  replaced: string[];
}

interface Files extends Pick<Needs, "bytes" | "replaced"> {
  settings: string[];
  resetFiles: string[];
  resetCode?: string;
  firmware: Stretch;
  tree: Stretch;
  /** Whether a power-up starts the robot. */
  countsDown: boolean;
}

/** The code comes as text, since another board may not know the pins that it names. */
export function runOnlyOn(boardIds: readonly string[], code: string): void {
  if (boardIds.indexOf(process.env.BOARD) >= 0) eval(code);
}

export function startInstaller(filesCrc: number, installerCrc: number): void {
  if (global.$I && E.CRC32($I[0]) === filesCrc && E.CRC32($I[1]) === installerCrc) {
    setTimeout(E.toString($I[1].buffer), Wait.PromptMs);
  } else print("Espalier changed nothing: the file came damaged. Send it again.");
}

export function mayInstall(needs: Needs): boolean {
  const least = needs.least;
  const version = process.version.split("v");
  let refusal;
  if (needs.boardIds.indexOf(process.env.BOARD) < 0) {
    refusal = "this is not the " + needs.boardName;
  } else if ((+version[0] - least.major || parseInt(version[1], 10) - least.minor) < 0) {
    refusal = "it needs Espruino " + least.major + "v" + least.minor + " or later";
  } else if (global.$E) {
    refusal = "the old firmware is running. Have the tools reset the board first";
  } else if (roomWithout(needs.replaced) < needs.bytes) {
    refusal = "it needs " + needs.bytes + " bytes of Storage. Erase other files from the board";
  } else return true;
  delete global.$I;
  print("Espalier changed nothing: " + refusal + ".");
  return false;
}

/** Of these modules, those that `require` would not find. */
export function lackingModules(names: readonly string[]): string[] {
  const builtIn = (process.env.MODULES || "").split(",");
  return names.filter(function (name) {
    return builtIn.indexOf(name) < 0 && !require("Storage").read(name);
  });
}

export function mayRequire(names: readonly string[]): boolean {
  const lacking = lackingModules(names).join();
  if (!lacking) return true;
  delete global.$I;
  print("Espalier changed nothing: this board lacks the module " + lacking + ".");
  return false;
}

/** Writes all but the boot code, and returns whether it could. */
export function writeFiles(files: Files): boolean {
  const storage = require("Storage");
  const buffer = E.toString($I[0].buffer);
  delete global.$I;
  try {
    eraseFiles(files.replaced);
    makeRoom(files.bytes);
    for (let i = 0; files.resetCode && i < files.resetFiles.length; i++) {
      if (isFreeFor(files.resetFiles[i], files.resetCode)) {
        storage.write(files.resetFiles[i], files.resetCode);
        break;
      }
    }
    try {
      write(FileName.Firmware, buffer, files.firmware);
    } catch {
      // A power cut in a compaction can leave space that looks free but is not erased.
      storage.erase(FileName.Firmware);
      storage.compact();
      write(FileName.Firmware, buffer, files.firmware);
    }
    rewriteFiles(files.settings);
    storage.compact();
    write(FileName.Tree + 1, buffer, files.tree);
    if (files.countsDown) write(FileName.Restarted, "1", { at: 0, size: 1, crc: E.CRC32("1") });
    return true;
  } catch (error) {
    giveUp(error);
    return false;
  }
}

/**
 * As under `flash`, the firmware becomes the boot code only once it has run. The request must have
 * it call `$I` with its fault.
 */
export function tryOut(bootFile: string, bootCode: string, crc: number, request: Frame): void {
  eval(bootCode);
  setTimeout(function () {
    let failure: unknown = "the firmware did not start";
    global.$I = function (fault) {
      failure = fault && fault.error;
    };
    if (global.$E) global.$E(crc, request);
    delete global.$I;
    try {
      if (failure) throw failure;
      write(bootFile, bootCode, { at: 0, size: bootCode.length, crc: E.CRC32(bootCode) });
    } catch (error) {
      require("Storage").erase(bootFile);
      return giveUp(error);
    }
    print("Espalier is installed. The robot is stopped.");
  }, Wait.StartMs);
}

function write(name: string, text: string, part: Stretch): void {
  const storage = require("Storage");
  for (let done = 0; done < part.size; done += Space.PerWrite) {
    E.kickWatchdog();
    const chunk = text.substr(part.at + done, Math.min(Space.PerWrite, part.size - done));
    storage.write(name, chunk, done, part.size);
  }
  if (E.CRC32(storage.read(name) || "") !== part.crc) throw "its flash did not keep " + name;
}

function giveUp(error: unknown): void {
  print("Espalier is not installed, and the board has no program: " + error);
  reset();
}
