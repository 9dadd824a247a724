import { oneOf, optional } from "../../base/schema.js";
import { isInverted } from "../../chips/board.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField, PULL_MODES, watchInterrupts } from "../device.js";
import { buttonInMachineCode } from "./machine-code.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/button/board");

const PULLS = { low: "up", high: "down" } as const;

/** The start and stop button. By default it connects the pin to ground. */
export const button = deviceKind({
  noun: "button",
  variables: 0,
  config: { pin: pinField, pressed: optional(oneOf("low", "high"), "low") },
  needs({ config: { pin, pressed }, board }) {
    const goesHigh = (pressed === "high") !== isInverted(board, pin);
    const remark = `its other side to ${goesHigh ? "3.3 V" : "ground"}`;
    return [
      { key: "pin", job: "button", goesTo: "start and stop button", pull: PULLS[pressed], remark },
    ];
  },
  code({ config, board }, { pin, report }) {
    const [mode, down] = [PULL_MODES[PULLS[config.pressed]], Number(config.pressed === "high")];
    return { start: code.watchButton(pin(config.pin), mode, down, watchInterrupts(board), report) };
  },
  machineCode: ({ config: { pin, pressed } }, tools) =>
    buttonInMachineCode(tools, pin, PULL_MODES[PULLS[pressed]], Number(pressed === "high")),
});
