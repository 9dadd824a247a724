/** The calls that make the devices into an `IRobot`: in JavaScript, or in machine code if it passes. */

import { UserError } from "../base/errors.js";
import { chipOf } from "../chips/chips.js";
import { Code, either, later, once, ownModule, pin, verbatim } from "../devices/code.js";
import type { BoardCode } from "../devices/device.js";
import { devicesOf, type Device } from "../devices/devices.js";
import type { Controls } from "../runtime/machine.js";
import type { IRobot } from "../runtime/robot.js";
import { boxCalls } from "./black-box/calls.js";
import { logBytesOf, logPlan } from "./black-box/plan.js";
import { boardCodeOf } from "./device-code.js";
import { IS_IN_USE, machineCodeCalls } from "./machine-code/calls.js";
import type { Joints, MachineCodeCalls } from "./machine-code/calls.js";
import { driverLibrary } from "./machine-code/library.js";
import { servedByMachineCode, whyNoMachineCode } from "./machine-code/served.js";
import type { Project } from "./project.js";
import type { SourceFacts } from "./source-facts.js";
import type * as PinRobot from "../runtime/pins/pin-robot.js";
import type * as System from "../runtime/pins/system.js";
import type * as Switchboard from "../runtime/switchboard.js";

const pinRobot = ownModule<typeof PinRobot>("runtime/pins/pin-robot");
const system = ownModule<typeof System>("runtime/pins/system");
const switchboard = ownModule<typeof Switchboard>("runtime/switchboard");

export interface DriverCalls {
  readonly controls: Code<Controls>;
  /** For wheels that taking pins low would not stop. */
  readonly stopWheels?: Code<() => void>;
  /** Before the project's code is loaded. */
  readonly setUp: readonly Code[];
  /** Once the runtime has booted. */
  readonly start: readonly Code[];
  readonly machine?: MachineCodeCalls;
  /** The devices that keep their JavaScript beside the machine code, or all if there is none. */
  readonly inJavaScript: readonly Device[];
}

export function driverCalls(project: Project, joints: Joints, sources: SourceFacts): DriverCalls {
  const { robot, board } = joints;
  const { left, right } = project.config.motors;
  const trims = [left.trim, right.trim];
  const controls: Code<Controls> = once(new Code((linker) => loaded.print(linker)));
  const devices = devicesOf(project);
  const served = servedByMachineCode(project, devices, sources.names);
  const plan = logPlan(project, logBytesOf(project));
  const box = plan && boxCalls(plan, joints, served.length > 0 ? IS_IN_USE : undefined);
  const openBox = box?.start ?? [];
  const shared = { trims: controls, report: box?.report ?? switchboard.reporterTo(board) };
  const codes = devices.map((device) => boardCodeOf(device, project, shared));
  const [stopWheels] = partsOf(codes, "stopWheels");
  const inScript = scriptCalls(project, robot, codes);

  const unserved = devices.find((each) => each.kind.needsMachineCode && !served.includes(each));
  if (unserved) {
    const why = whyNoMachineCode(project, sources.names, served.length > 0 ? unserved : undefined);
    throw new UserError(`The ${unserved.name} need the drivers in machine code, but ${why}.`);
  }
  const rest = codes.map((code, place) => (served.includes(devices[place]) ? {} : code));
  const machine: MachineCodeCalls | undefined =
    served.length > 0
      ? machineCodeCalls(
          project,
          joints,
          driverLibrary(
            project,
            served,
            partsOf(rest, "sense").length > 0,
            sources,
            plan && { plan, answer: () => box!.answer },
          ),
        )
      : undefined;
  const loaded = machine?.load(trims) ?? verbatim<Controls>(JSON.stringify(trims));

  const outputs = partsOf(codes, "outputs").flat();
  const setters = outputs.map((set, index) => {
    const native = machine?.output(index);
    return native ? either(machine!.isInUse, [native], [set]) : set;
  });
  const safeValues = project.shape.outputs.map(({ safe }) => safe);
  const addOutputs = outputs.length > 0 ? [pinRobot.addOutputs(robot, setters, safeValues)] : [];
  if (!machine) {
    const setUp = [...inScript.setUp, ...partsOf(codes, "setUp"), ...addOutputs];
    const start = [...inScript.start, ...openBox];
    return { controls, stopWheels, setUp, start, inJavaScript: devices };
  }

  const beside = scriptCalls(project, robot, rest);
  return {
    controls,
    stopWheels,
    setUp: [
      ...partsOf(codes, "setUp"),
      ...machine.setUp,
      controls,
      either(machine.isInUse, [...machine.join, ...beside.setUp], inScript.setUp),
      ...addOutputs,
    ],
    start: [either(machine.isInUse, beside.start, inScript.start), ...openBox],
    machine,
    inJavaScript: devices.filter((device) => !served.includes(device)),
  };
}

function partsOf<Part extends keyof BoardCode>(codes: readonly BoardCode[], part: Part) {
  return codes.map((code) => code[part]).filter((call) => call !== undefined);
}

/** What these devices' JavaScript needs, apart from their `setUp` and their outputs. */
function scriptCalls({ board }: Project, robot: Code<IRobot>, codes: readonly BoardCode[]) {
  const [left, right] = partsOf(codes, "drive");
  const senses = partsOf(codes, "sense");
  const { oversleeps } = chipOf(board);
  const setUp: (Code | false | undefined)[] = [
    left && pinRobot.addWheels(robot, left, right),
    // The timer of the machine code wakes the chip just as well.
    left && oversleeps && system.keepWaking(pin(oversleeps.idlePin), oversleeps.wakeMs),
    ...partsOf(codes, "show").map((show) => pinRobot.addShow(robot, show)),
    // The runtime must know at boot that there is one, but the real one may need `readings`.
    senses.length > 0 && pinRobot.addSense(robot, verbatim("Object")),
  ];
  return {
    setUp: setUp.filter((call) => call instanceof Code),
    start: [
      // Written out, since a loop over the devices would cost every tick three times as much.
      ...(senses.length > 0 ? [pinRobot.addSense(robot, later(senses))] : []),
      ...partsOf(codes, "start"),
    ],
  };
}
