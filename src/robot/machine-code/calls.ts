import { emitLibrary } from "../../backends/emit-library.js";
import { byteString } from "../../base/bytes.js";
import { chipOf } from "../../chips/chips.js";
import type { MachineGlue } from "../../compiler/leaf-glue.js";
import {
  either,
  exported,
  later,
  once,
  OWN_CODE,
  ownModule,
  pin,
  type Code,
  type Linker,
} from "../../devices/code.js";
import { watchInterrupts } from "../../devices/device.js";
import type { Entry } from "../../ir/types.js";
import type { Board } from "../../runtime/board.js";
import type { Controls } from "../../runtime/machine.js";
import type { IRobot } from "../../runtime/robot.js";
import type { Project } from "../project.js";
import type { DriverLibrary } from "./library.js";
import type * as Loader from "../../runtime/pins/machine-code.js";
import type * as PinRobot from "../../runtime/pins/pin-robot.js";
import type * as System from "../../runtime/pins/system.js";

const LOADER = "runtime/pins/machine-code";
const loader = ownModule<typeof Loader>(LOADER);
const pinRobot = ownModule<typeof PinRobot>("runtime/pins/pin-robot");
const system = ownModule<typeof System>("runtime/pins/system");

/** Whether the machine code has loaded, and passed its check. */
export const IS_IN_USE = exported(OWN_CODE + LOADER, "origin");

export interface Joints {
  readonly robot: Code<IRobot>;
  readonly board: Code<Board>;
}

/** The calls that load a library of drivers, and use it. */
export interface MachineCodeCalls {
  /** The library's bytes, as the program has them. */
  readonly base64: string;
  readonly memoryBytes: number;
  readonly isPolled: boolean;
  readonly setUp: readonly Code[];
  load(trims: number[]): Code<Controls>;
  /** Whether it has loaded, and passed its check. What follows is only for if it has. */
  readonly isInUse: Code;
  readonly join: readonly Code[];
  output(index: number): Code<Loader.Entry> | undefined;
  glueFor(leaf: string, linker: Linker): MachineGlue;
  /** Nothing, unless it is in use. */
  readonly tick: Code<() => void>;
}

export function machineCodeCalls(
  { board }: Project,
  joints: Joints,
  library: DriverLibrary,
): MachineCodeCalls {
  const { named, outputs, watches, words, pollMs } = library;
  const { bytes, offsets } = emitLibrary(library);
  const at = (entry: Entry): number => offsets.get(entry)!;
  const setter = (entry?: Entry) => entry && loader.entry(at(entry), "void(int)");
  const isInUse = IS_IN_USE;
  const { timerBeforePins = [] } = chipOf(board);
  const openWheels = once(later(library.wheelSetUp));
  const show = setter(named.show);
  const hooks = library.hooks.map((make) => make(joints.board));
  const base64 = btoa(byteString(bytes));

  return {
    base64,
    isPolled: pollMs !== undefined,
    memoryBytes: 4 * words + bytes.length,
    setUp: [loader.openPins(openWheels), ...library.setUp],
    load: (trims) =>
      loader.loadMachineCode(
        loader.bytesOf(base64),
        words,
        at(named.start),
        at(named.interrupt),
        at(named.end),
        trims,
        ...(pollMs ? [loader.poller(pollMs)] : []),
      ),
    isInUse,
    join: [
      loader.addMachineCode(
        joints.robot,
        at(named.now),
        at(named.drive),
        at(named.stop),
        openWheels,
      ),
      ...(show ? [pinRobot.addShow(joints.robot, show)] : []),
      ...timerBeforePins.map(({ interrupt, priority }) => system.setPriority(interrupt, priority)),
      ...[...watches].map(([name, handler]) =>
        loader.watchEdges(pin(name), at(handler), watchInterrupts(board)),
      ),
    ],
    output: (index) => setter(outputs.get(index)),
    glueFor(leaf, linker) {
      const { setters, drive, call } = library.leaves.get(leaf)!;
      const text = (entry: Entry, signature: string) =>
        loader.entry(at(entry), signature).print(linker);
      return {
        isInUse: isInUse.print(linker),
        setters: new Map([...setters].map(([name, set]) => [name, text(set, "void(JsVar)")])),
        drive: drive && text(drive, "void(JsVar,JsVar)"),
        call: call && text(call, "JsVar(JsVar)"),
      };
    },
    tick: either(
      isInUse,
      [loader.attach(joints.board, joints.robot, at(named.attach), at(named.tick), hooks)],
      [],
    ),
  };
}
