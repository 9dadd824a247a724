import { stopForCertain } from "../link/stop.js";
import { console } from "../node/console.js";
import { withAnyBoard, type PortOptions } from "../node/serial/connect.js";

export async function run(options: PortOptions): Promise<void> {
  await withAnyBoard(options, stopForCertain);
  console.log("The robot is stopped.");
}
