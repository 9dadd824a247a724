import { withAnyBoard, type PortOptions } from "../node/serial/connect.js";
import { reportState } from "./robot-output.js";

export function run(options: PortOptions & { motors: boolean }): Promise<number> {
  return withAnyBoard(options, async (client, project) => {
    await client.start({ motors: options.motors });
    return reportState(client, project);
  });
}
