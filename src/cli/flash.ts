import { buildToFit } from "../device/build.js";
import { withPort, type PortOptions } from "../device/connect.js";
import { flashBoard, reachBoard } from "../device/flash.js";
import { refuseSlowTick } from "../device/slow-tick.js";
import { buildTree } from "../device/upload.js";
import { requireProject } from "../project/project.js";
import { checkWiring } from "../project/wiring-check.js";
import { progressBar, warn, warnAboutTree } from "./robot-output.js";

export async function run(file: string | undefined, options: PortOptions): Promise<void> {
  const project = await requireProject({ from: file, config: options.config });
  warn(checkWiring(project));
  const tree = buildTree(project, file);
  refuseSlowTick(project, tree);
  warnAboutTree(project, tree);
  await withPort(options.port, project.board.baud, async (port) => {
    const board = await reachBoard(port, project);
    const firmware = await buildToFit(project, tree);
    await flashBoard(board, project, firmware, tree, { onProgress: progressBar("Flashing") });
    console.log(`Flashed and verified ${firmware.size} bytes of firmware, and ${tree.file}.`);
  });
  const button = project.config.button ? "press its button or " : "";
  console.log(`The robot is stopped. To start it, ${button}run \`espalier start\`.`);
}
