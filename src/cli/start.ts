import { withAnyBoard, type PortOptions } from "../device/connect.js";
import { describeFault, describeState } from "../device/status.js";

export function run(options: PortOptions & { motors: boolean }): Promise<number> {
  return withAnyBoard(options, async (client, project) => {
    await client.start({ motors: options.motors });
    const status = await client.status();
    console.log(`The robot is ${describeState(status)}.`);
    if (status.fault) console.error(`error: ${describeFault(status, project)}`);
    return status.fault ? 1 : 0;
  });
}
