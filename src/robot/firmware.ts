import { resolve } from "pathe";
import { textChecksum } from "../base/checksum.js";
import { readText } from "../base/files.js";
import { RELEASE } from "../base/version.js";
import type { Device } from "../devices/devices.js";
import { firmwareProgram } from "./firmware-program.js";
import type { Project } from "./project.js";
import type { SourceFacts } from "./source-facts.js";

export const BOOT_FILE = ".bootcde";

/** One of Espruino's modules that the firmware carries. */
export interface FirmwareModule {
  readonly name: string;
  readonly file: string;
  /** Its address, if this build has fetched it. */
  readonly fetchedFrom?: string;
  /** About how many of Espruino's variables it takes, once loaded. */
  readonly variables: number;
}

export interface Firmware {
  /** Minified ES5, in ASCII. */
  readonly source: string;
  /** The same, for the file `FileName.Firmware`. One character is one byte. */
  readonly code: string;
  /** The memory that its drivers in machine code take, or 0 if it has none. */
  readonly machineCodeBytes: number;
  /** The size of its black box's ring, or 0 if it has none. */
  readonly logBytes: number;
  /** Its machine code rests on Espruino's `timer` module. */
  readonly needsTimerModule: boolean;
  /** The devices that only JavaScript drives. */
  readonly inJavaScript: readonly Device[];
  readonly facts: SourceFacts;
  /** For `BOOT_FILE`: stops the motors, and runs the code only if it is whole. */
  readonly bootCode: string;
  /** Both together, in bytes. */
  readonly size: number;
  /** Changes with the config, the project's code and Espalier's version. */
  readonly id: number;
  /** The project's files that went into it, from its root. */
  readonly files: readonly string[];
  readonly modules: readonly FirmwareModule[];
  /** The modules that it requires, and that the board must have of its own. */
  readonly modulesOnBoard: readonly string[];
  /** For each `require` that is left to the board unchecked. */
  readonly moduleWarnings: readonly string[];
}

/** The id that a build would have now, given the files that the last one read. */
export function firmwareId(project: Project, files: readonly string[]): number {
  const joining = firmwareProgram({ ...project, omitsLog: false }, 0)
    .stages.join("\n")
    .replace(/^import .*$/gm, "");
  const code = files.map((file) =>
    readText(project.files, resolve(project.root, file)).replaceAll("\r", ""),
  );
  return textChecksum([RELEASE, joining, ...code].join("\n"));
}
