import { typesWarnings } from "../node/board-types.js";
import { buildToFit, describeCost, writeBuild, writeInstallFile } from "../node/build/build.js";
import { console } from "../node/console.js";
import { requireProject } from "../node/project.js";
import { buildTree } from "../robot/built-tree.js";
import { refuseSlowTick } from "../robot/slow-tick.js";
import { checkWiring } from "../robot/wiring/check.js";
import { warn, warnAboutPace, warnAboutTree } from "./robot-output.js";

export async function run(
  file: string | undefined,
  options: { config?: string; tree?: string },
): Promise<void> {
  const project = await requireProject({ from: file, config: options.config });
  warn([...checkWiring(project), ...typesWarnings(project)]);
  const tree = buildTree(project, file, options);
  refuseSlowTick(project, tree);
  warnAboutTree(project, tree);
  const firmware = await buildToFit(project, tree);
  warnAboutPace(project, firmware, tree);
  console.log(describeCost(project, firmware, tree));
  console.log(`\nWritten to ${writeBuild(project, firmware, tree)}.`);
  const install = writeInstallFile(project, firmware, tree);
  if (!install) {
    console.log("Only `espalier flash` can send it: as one file, it would not fit in memory.");
    return;
  }
  console.log(
    `In place of \`flash\`, the \`espruino\` command or the Espruino IDE can send ${install}.`,
  );
  if (project.board.bluetooth && !project.config.bluetoothConsole) {
    console.log(
      "This firmware closes the Bluetooth console, so no later program can come that way.\n" +
        "To leave it open, to anyone in range, set `bluetoothConsole: true` in the config.",
    );
  }
}
