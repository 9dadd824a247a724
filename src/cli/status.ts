import { console } from "../node/console.js";
import { withAnyBoard, type PortOptions } from "../node/serial/connect.js";
import { reportStatus } from "../link/status.js";

export async function run(options: PortOptions): Promise<void> {
  console.log(await withAnyBoard(options, reportStatus));
}
