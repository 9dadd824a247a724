import { rmSync } from "node:fs";
import type { Project } from "../project/project.js";
import { shortPath } from "../project/user-modules.js";
import { buildDemands, refuseExcess, type BuiltTree } from "./fit.js";
import { buildFirmware, type Firmware } from "./firmware.js";
import { installFile } from "./install-file.js";
import { outputPath, rememberFirmware, rememberTree, writeOutput } from "./records.js";
import { table } from "./status.js";

/** The firmware for a project, unless it cannot fit the board together with this tree. */
export async function buildToFit(project: Project, tree: BuiltTree): Promise<Firmware> {
  const firmware = await buildFirmware(project);
  refuseExcess(buildDemands(project, firmware, tree), tree.file);
  return firmware;
}

/** Writes what `flash` would send, and returns the folder. */
export function writeBuild(project: Project, firmware: Firmware, { image }: BuiltTree): string {
  writeOutput(outputPath(project, "build", "boot.js"), firmware.bootCode);
  writeOutput(outputPath(project, "build", "firmware.js"), firmware.code);
  writeOutput(outputPath(project, "build", "tree.image"), Buffer.from(image.bytes, "latin1"));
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
  writeOutput(path, text);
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
    ["Tree", `${tree.file}: ${tree.compiled.map.nodes.length} nodes in ${bytes.length} bytes`],
    ["Code", `${emitted.code.length} bytes of ${language}`],
    ["One step", `at most ${instructions}${calls}`],
    ...demands,
  ]);
}
