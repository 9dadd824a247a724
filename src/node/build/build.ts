import { rmSync } from "node:fs";
import { shortPath } from "../../base/paths.js";
import { installFile } from "../../link/flash/install-file.js";
import { outputPath, rememberFirmware, rememberTree } from "../../link/records.js";
import { table } from "../../link/status.js";
import { describeBox, fittedFirmware } from "../../robot/black-box/fit.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { cpuShare, describeShare } from "../../robot/cpu-share.js";
import type { Firmware } from "../../robot/firmware.js";
import { buildDemands } from "../../robot/fit.js";
import { describeDrivers } from "../../robot/machine-code/describe.js";
import type { Project } from "../../robot/project.js";
import { console } from "../console.js";
import { buildFirmware } from "./firmware.js";

/** The firmware for a project, unless it cannot fit the board together with this tree. */
export async function buildToFit(project: Project, tree: BuiltTree): Promise<Firmware> {
  return fittedFirmware(project, tree, async (variant) => {
    const firmware = await buildFirmware(variant);
    if (variant.omitsLog) {
      console.error(
        "warning: The black box is left out, as the tree needs the board's room or time. " +
          "`log` needs one: to have it all the same, set `pools.log`.",
      );
      return firmware;
    }
    for (const { file, fetchedFrom } of firmware.modules)
      if (fetchedFrom) console.log(`Fetched ${fetchedFrom}, and kept it as ${shortPath(file)}.`);
    for (const warning of firmware.moduleWarnings) console.error(warning);
    return firmware;
  });
}

/** Writes what `flash` would send, and returns the folder. */
export function writeBuild(project: Project, firmware: Firmware, { image }: BuiltTree): string {
  project.files.write(outputPath(project, "build", "boot.js"), firmware.bootCode);
  project.files.write(
    outputPath(project, "build", "firmware.js"),
    Buffer.from(firmware.code, "latin1"),
  );
  project.files.write(
    outputPath(project, "build", "tree.image"),
    Buffer.from(image.bytes, "latin1"),
  );
  return shortPath(outputPath(project, "build"));
}

/** Writes the file for Espruino's own tools and returns its path, unless the board could not hold it. */
export function writeInstallFile(
  project: Project,
  firmware: Firmware,
  tree: BuiltTree,
): string | undefined {
  const path = outputPath(project, "build", "install.js");
  const text = installFile(project, firmware, tree);
  if (!text) return void rmSync(path, { force: true });
  project.files.write(path, text);
  // So that `status` and `monitor` can name what such a board runs.
  rememberFirmware(project, firmware);
  rememberTree(project, tree.file, tree.compiled, tree.image);
  return shortPath(path);
}

export function describeCost(project: Project, firmware: Firmware, tree: BuiltTree): string {
  const { bytes, emitted, emitter } = tree.image;
  const language = emitter === "thumb" ? "Thumb code" : "JavaScript";
  const calls = `${emitted.worstCalls} leaf call${emitted.worstCalls === 1 ? "" : "s"}`;
  const instructions =
    emitted.worstInstructions === undefined ? "" : `${emitted.worstInstructions} instructions and `;
  const demands = buildDemands(project, firmware, tree).map(
    ({ what, needed, available }, i) =>
      [i === 0 ? "Uses" : "", `${needed} of ${available} ${what}`] as const,
  );
  return table([
    ["Board", project.board.name],
    ["Firmware", `${firmware.size} bytes`],
    ["Modules", firmware.modules.map(({ name }) => name).join(", ")],
    ["Tree", `${tree.file}: ${tree.compiled.map.nodes.length} nodes in ${bytes.length} bytes`],
    ["Code", `${emitted.code.length} bytes of ${language}`],
    ["One step", `at most ${instructions}${calls}`],
    ...describeDrivers(project, firmware),
    ["Black box", describeBox(project, firmware, tree)],
    ["CPU", describeShare(cpuShare(project, firmware, tree))],
    ...demands,
  ]);
}
