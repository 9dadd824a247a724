import { either, later, once, ownModule, type Code } from "../../devices/code.js";
import type { Event } from "../../runtime/protocol.js";
import type { Joints } from "../machine-code/calls.js";
import type { LogPlan } from "./plan.js";
import type * as Box from "../../runtime/black-box/box.js";
import type * as Door from "../../runtime/black-box/door.js";
import type * as ScriptLog from "../../runtime/black-box/script-log.js";

const box = ownModule<typeof Box>("runtime/black-box/box");
const doors = ownModule<typeof Door>("runtime/black-box/door");
const script = ownModule<typeof ScriptLog>("runtime/black-box/script-log");

/** The calls that give a firmware its black box. */
export interface BoxCalls {
  /** For the devices that start and stop the robot. */
  readonly report: Code<(event: Event) => void>;
  /** For a tick in machine code to call, while the host is owed an answer. */
  readonly answer: Code<() => void>;
  /** Once the runtime has booted. */
  readonly start: readonly Code[];
}

/** `inMachineCode` is the test for whether machine code ticks, if the firmware has any. */
export function boxCalls(
  plan: LogPlan,
  { board, robot }: Joints,
  inMachineCode: Code | undefined,
): BoxCalls {
  const plain = script.plainMemory(plan.memoryBytes);
  const memory = once(
    inMachineCode
      ? either(inMachineCode, [box.fixedMemory(board, plan.memoryBytes)], [plain])
      : plain,
  );
  // Written out, since a loop over the slots would cost every tick three times as much.
  const changes = (slots: readonly number[]) => later(slots.map((slot) => script.logChange(slot)));
  const readings = plan.sensors.map(({ slot, stale }) =>
    stale ? script.logAnswer(slot, stale.ageSlot) : script.logChange(slot),
  );
  const inScript = script.logInScript(
    board,
    robot,
    memory,
    plan.size,
    later(readings),
    changes(plan.ports),
    changes(plan.commands),
  );
  const waitsForMonitor = inMachineCode && plan.sparesFallback;
  const onFirstWatch = waitsForMonitor ? [either(inMachineCode, [], [later([inScript])])] : [];
  const door = once(doors.openDoor(board, memory, plan.size, ...onFirstWatch));
  const atBoot = inMachineCode ? either(inMachineCode, [], [inScript]) : inScript;
  return {
    report: box.pressReporter(board),
    answer: doors.answerInTwoTicks(door),
    start: [
      box.openBox(board, robot, memory, plan.size, door),
      ...(waitsForMonitor ? [] : [atBoot]),
    ],
  };
}
