import { console } from "../node/console.js";
import { withAnyBoard, type PortOptions } from "../node/serial/connect.js";
import { describeTree } from "../link/status.js";
import { reportState, warnAboutStoredParams } from "./robot-output.js";

export function run(options: PortOptions): Promise<number> {
  return withAnyBoard(options, async (client, project) => {
    console.log(
      `Went back to the other stored tree: ${describeTree(await client.rollback(), project)}.`,
    );
    await warnAboutStoredParams(client);
    return reportState(client, project);
  });
}
