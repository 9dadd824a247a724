import { withAnyBoard, type PortOptions } from "../device/connect.js";
import { reportStatus } from "../device/status.js";

export async function run(options: PortOptions): Promise<void> {
  console.log(await withAnyBoard(options, reportStatus));
}
