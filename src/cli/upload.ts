import { shortPath } from "../base/paths.js";
import type { BoardClient } from "../link/client.js";
import { uploadTree } from "../link/upload.js";
import { console } from "../node/console.js";
import { requireProject } from "../node/project.js";
import { withProjectBoard, type PortOptions } from "../node/serial/connect.js";
import { watchTree, type WatchReporter } from "../node/watch.js";
import { buildTree } from "../robot/built-tree.js";
import type { Project } from "../robot/project.js";
import { refuseSlowTick } from "../robot/slow-tick.js";
import { reportFailure } from "./failure.js";
import {
  progressBar,
  reportState,
  warn,
  warnAboutStoredParams,
  warnAboutTree,
} from "./robot-output.js";

const STALE =
  "The config or the leaves have changed since the board was flashed. Run `espalier flash`.";

export async function run(
  given: string | undefined,
  options: PortOptions & { watch?: boolean; tree?: string },
): Promise<number | void> {
  const project = await requireProject({ from: given, config: options.config });
  const file = given ?? shortPath(project.config.tree);
  if (options.watch)
    return withProjectBoard(project, options.port, (client) =>
      watch(client, project, file, options.tree),
    );
  const tree = buildTree(project, file, options);
  refuseSlowTick(project, tree);
  warnAboutTree(project, tree);
  return withProjectBoard(project, options.port, async (client) => {
    const { stale } = await uploadTree(client, project, tree, {
      onProgress: progressBar("Uploading"),
    });
    console.log(`Uploaded and saved ${file} (${tree.image.bytes.length} bytes).`);
    if (stale) warn([STALE]);
    await warnAboutStoredParams(client);
    return reportState(client, project);
  });
}

async function watch(
  client: BoardClient,
  project: Project,
  file: string,
  name?: string,
): Promise<void> {
  const reporter: WatchReporter = {
    async sent(tree, stale) {
      warnAboutTree(project, tree);
      console.log(`Sent ${file} to RAM. It is not saved: a restart brings back the stored tree.`);
      if (stale) warn([STALE]);
      await warnAboutStoredParams(client);
    },
    refused(error) {
      reportFailure(error);
      console.error("The board keeps the tree that it had.");
    },
  };
  const interrupt = new AbortController();
  process.once("SIGINT", () => interrupt.abort());
  console.log(`Watching ${file}. Ctrl-C ends this, and does not stop the robot.`);
  await watchTree(client, project, file, reporter, interrupt.signal, name);
  console.log("Run `espalier upload` to save the tree.");
}
