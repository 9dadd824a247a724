import { withAnyBoard, type PortOptions } from "../device/connect.js";
import { describeState, describeTree } from "../device/status.js";

export function run(options: PortOptions): Promise<void> {
  return withAnyBoard(options, async (client, project) => {
    console.log(
      `Went back to the other stored tree: ${describeTree(await client.rollback(), project)}.`,
    );
    console.log(`The robot is ${describeState(await client.status())}.`);
  });
}
