import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { checksum, textChecksum } from "../base/checksum.js";
import { packagePath } from "../project/package-path.js";
import type { Project } from "../project/project.js";
import { FileName } from "../runtime/protocol.js";
import { BUILD_ID, firmwareSource, motorPins } from "./firmware-source.js";

export const BOOT_FILE = ".bootcde";

export interface Firmware {
  /** For the file `FileName.Firmware`. */
  readonly code: string;
  /** For `BOOT_FILE`: stops the motors, and runs the code only if it is whole. */
  readonly bootCode: string;
  /** Both together, in bytes. */
  readonly size: number;
  /** Changes with the config, the project's code and Espalier's version. */
  readonly id: number;
  /** The project's files that went into it, from its root. */
  readonly files: readonly string[];
}

/** Bundles the runtime, the drivers in use, and the project's leaves and robot extension. */
export async function buildFirmware(project: Project): Promise<Firmware> {
  // TypeScript and rollup take a second to load, which `upload` need not pay.
  const { bundle } = await import("./bundle.js");
  const roots = [project.config.leaves, project.config.robot].filter((file) => file !== undefined);
  const bundled = await bundle(firmwareSource(project), roots);
  const files = bundled.projectFiles.map((file) => relative(project.root, file)).sort();
  const id = firmwareId(project, files);
  const code = bundled.code.replace(BUILD_ID, `${id}`);
  const read = `require("Storage").read("${FileName.Firmware}")`;
  // From a timer it starts with the stack all but empty, and alike at power-up and under `flash`.
  const bootCode = `digitalWrite([${motorPins(project).join()}],0);if(E.CRC32(${read}||"")==${checksum(code)})setTimeout(${read},0)`;
  return { code, bootCode, size: code.length + bootCode.length, id, files };
}

/** The id that a build would have now, given the files that the last one read. */
export function firmwareId(project: Project, files: readonly string[]): number {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as {
    version: string;
  };
  const joining = Object.values(firmwareSource(project))
    .join("\n")
    .replace(/^import .*$/gm, "");
  const code = files.map((file) =>
    readFileSync(resolve(project.root, file), "utf8").replaceAll("\r", ""),
  );
  return textChecksum([version, joining, ...code].join("\n"));
}
