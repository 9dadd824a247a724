import { ownModule } from "../code.js";
import { deviceKind, pinField } from "../device.js";
import { statusLedInMachineCode } from "./machine-code.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/status-led/board");

/** Its config is one key of the robot's own. */
export const statusLed = deviceKind({
  noun: "status LED",
  variables: 0,
  config: { statusLed: pinField },
  needs: () => [
    {
      key: "statusLed",
      job: "status-led",
      goesTo: "status LED",
      remark: "through 330 ohms, to ground",
    },
  ],
  code: ({ config }, { pin }) => ({ show: code.statusLed(pin(config.statusLed)) }),
  machineCode: ({ config }, tools) => statusLedInMachineCode(tools, config.statusLed),
});
