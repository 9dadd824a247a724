import { fetchLog } from "../link/black-box/fetch.js";
import { console } from "../node/console.js";
import { Recorder } from "../node/desk/recordings.js";
import { requireProject } from "../node/project.js";
import { withProjectBoard, type PortOptions } from "../node/serial/connect.js";
import { describeLog, introduceLog } from "../views/log-text.js";
import { progressBar } from "./robot-output.js";

export async function run(
  file: string | undefined,
  options: PortOptions & { tree?: string; output?: string; saved?: boolean },
): Promise<void> {
  const { output, saved, tree: treeName } = options;
  const project = await requireProject({ from: file, config: options.config });
  const log = await withProjectBoard(project, options.port, (client) =>
    fetchLog(client, project, { file, treeName, saved, onProgress: progressBar("Fetching") }),
  );
  if (output === undefined) return console.log(describeLog(log));
  const recorder = new Recorder(output, log.recording.header);
  for (const tick of log.recording.ticks) recorder.add(tick);
  recorder.close();
  console.log([...introduceLog(log), `Wrote ${output}, for \`espalier replay\`.`].join("\n"));
}
