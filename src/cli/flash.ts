import { flashBoard, reachBoard } from "../link/flash/flash.js";
import { buildToFit } from "../node/build/build.js";
import { console } from "../node/console.js";
import { requireProject } from "../node/project.js";
import { withPort, type PortOptions } from "../node/serial/connect.js";
import { fallbackWarnings } from "../robot/black-box/fit.js";
import { buildTree } from "../robot/built-tree.js";
import { refuseSlowTick } from "../robot/slow-tick.js";
import { checkWiring } from "../robot/wiring/check.js";
import {
  progressBar,
  warn,
  warnAboutPace,
  warnAboutStoredParams,
  warnAboutTree,
} from "./robot-output.js";

export async function run(
  file: string | undefined,
  options: PortOptions & { tree?: string },
): Promise<void> {
  const project = await requireProject({ from: file, config: options.config });
  warn(checkWiring(project));
  const tree = buildTree(project, file, options);
  refuseSlowTick(project, tree);
  warnAboutTree(project, tree);
  await withPort(options.port, project.board.baud, async (port) => {
    // First, as reaching a board may break into its program.
    const firmware = await buildToFit(project, tree);
    const board = await reachBoard(port, project);
    warnAboutPace(project, firmware, tree);
    const client = await flashBoard(board, project, firmware, tree, {
      onProgress: progressBar("Flashing"),
    });
    console.log(`Flashed and verified ${firmware.size} bytes of firmware, and ${tree.file}.`);
    warn(fallbackWarnings(project, firmware, tree, (await client.status()).drivers));
    await warnAboutStoredParams(client);
  });
  const button = project.config.button ? "press its button or " : "";
  console.log(`The robot is stopped. To start it, ${button}run \`espalier start\`.`);
}
