import type { Unwrapped } from "../compiler/leaf-glue.js";
import { devicesOf } from "../devices/devices.js";
import { firmwareId, type Firmware } from "../robot/firmware.js";
import type { Project } from "../robot/project.js";

/** A firmware as plain JSON, on its way to the page from a worker or a server. */
export interface PackedFirmware extends Omit<Firmware, "inJavaScript" | "facts"> {
  /** Stands for the config and the leaves' ports that it was made for. */
  readonly robotId: number;
  readonly inJavaScript: readonly string[];
  readonly names: readonly string[];
  readonly unwrapped: readonly [string, Unwrapped][];
  readonly lengths: readonly [string, number][];
}

export function packFirmware(project: Project, { facts, ...firmware }: Firmware): PackedFirmware {
  return {
    ...firmware,
    robotId: firmwareId(project, []),
    modules: firmware.modules.map(({ name, file, variables }) => ({ name, file, variables })),
    inJavaScript: firmware.inJavaScript.map(({ path }) => path.join()),
    names: [...facts.names],
    unwrapped: [...facts.unwrapped].map(([name, { inputs, members, result }]) => [
      name,
      { inputs, members, result },
    ]),
    lengths: [...facts.lengths],
  };
}

/** Gives nothing if it was made for another robot than the project's. */
export function unpackFirmware(project: Project, packed: PackedFirmware): Firmware | undefined {
  const { robotId, inJavaScript, names, unwrapped, lengths, ...firmware } = packed;
  if (robotId !== firmwareId(project, [])) return undefined;
  return {
    ...firmware,
    inJavaScript: devicesOf(project).filter(({ path }) => inJavaScript.includes(path.join())),
    facts: { names: new Set(names), unwrapped: new Map(unwrapped), lengths: new Map(lengths) },
  };
}
