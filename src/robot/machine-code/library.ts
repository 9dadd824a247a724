import { registersOf } from "../../chips/registers/kinds.js";
import { chipOf } from "../../chips/chips.js";
import type { Code } from "../../devices/code.js";
import { channelsOf, type Device } from "../../devices/devices.js";
import type { MachineCode, MachineTools } from "../../devices/machine-code.js";
import { and, binary, block, exit, load, not, shared, when } from "../../ir/build.js";
import type { Parts } from "../../ir/build.js";
import { peek, poke } from "../../ir/machine.js";
import type { Entry, Expr, Library } from "../../ir/types.js";
import { verifyLibrary } from "../../ir/verify.js";
import { Control, Drivers, Slot } from "../../runtime/abi.js";
import { Box } from "../../runtime/black-box/layout.js";
import type { LogPlan } from "../black-box/plan.js";
import type { Project } from "../project.js";
import type { SourceFacts } from "../source-facts.js";
import { Hooks, type HookMaker } from "./hooks.js";
import { Interpreter } from "./interpreter.js";
import { leafEntries, type LeafEntries } from "./leaves.js";
import { logInMachineCode } from "./log.js";
import { pinsOf } from "./pins.js";
import { millisecondClock, tickBody } from "./tick.js";
import { Timers } from "./timers.js";
import { Wheels } from "./wheels.js";

type EntryName = "start" | "interrupt" | "end" | "attach" | "tick" | "now" | "drive" | "stop";

/** One robot's drivers and tick, as IR. */
export interface DriverLibrary extends Library {
  readonly named: Readonly<Record<EntryName, Entry>> & { readonly show?: Entry };
  /** By their numbers among all the robot's outputs. */
  readonly outputs: ReadonlyMap<number, Entry>;
  /** By pin. */
  readonly watches: ReadonlyMap<string, Entry>;
  readonly leaves: ReadonlyMap<string, LeafEntries>;
  readonly hooks: readonly HookMaker[];
  /** What Espruino must do before `start`: to the wheels' pins, and to the others. */
  readonly wheelSetUp: readonly Code[];
  readonly setUp: readonly Code[];
  /** How often Espruino must call `interrupt`, unless it has an alarm. */
  readonly pollMs?: number;
}

const POLL_MS = 2;
/** A chip that oversleeps is woken by the next poll, and half a period after its time a tick is late. */
const MOST_OVERSLEEP_TICKS = 0.4;

/** `served` begins with the two wheels. */
export function driverLibrary(
  project: Project,
  served: readonly Device[],
  sensesInJavaScript: boolean,
  { unwrapped }: SourceFacts,
  box?: { readonly plan: LogPlan; readonly answer: HookMaker },
): DriverLibrary {
  const { board, shape } = project;
  let words: number = box ? Box.End : Control.Count;
  const newWord = (): number => words++;
  const entryOf = (body: Parts, ...argumentSlots: number[]): Entry => ({
    argumentSlots,
    body: block(body),
  });

  const registers = registersOf(board)!(board, newWord);
  const { missesUsbHost, oversleeps } = chipOf(board);
  const pollMs = Math.min(POLL_MS, shape.tickMs * (oversleeps ? MOST_OVERSLEEP_TICKS : 1));
  const timers = new Timers(registers, newWord, pollMs);
  const pins = pinsOf(board, registers, newWord);
  const interpreter = new Interpreter(newWord);
  const hooks = new Hooks(interpreter, newWord);
  // No entry that takes these is called from within another.
  const [pool, given, alsoGiven] = [newWord(), newWord(), newWord()];
  const inPool = (slot: number): Expr => (slot ? binary(load(pool), "+", 4 * slot) : load(pool));
  const isRunning = peek(inPool(Slot.Mode));
  const clock = millisecondClock(registers, newWord);
  const { now } = clock;

  const namedWords = new Map<string, number>();
  const tools: Omit<MachineTools, "press" | "driven" | "fault"> = {
    ...pins.tools,
    word(name) {
      if (name === undefined) return newWord();
      if (!namedWords.has(name)) namedWords.set(name, newWord());
      return namedWords.get(name)!;
    },
    now,
    isRunning,
    countsPerMs: registers.countsPerMs,
    readClock: registers.clock.use,
    timer: (ms, body) => timers.add(ms, body),
    answer(channel, value) {
      const { slot, stale } = shape.sensors.find(({ name }) => name === channel)!;
      return block(poke(inPool(slot), value), stale && poke(inPool(stale.ageSlot), 0));
    },
    giveUp: [exit(0)],
  };
  const codeOf = (device: Device, wheels?: Wheels): MachineCode =>
    device.kind.machineCode!(device, {
      ...tools,
      press: wheels?.press ?? [],
      driven: (side) => wheels!.driven(side),
      fault: (message) => block(wheels!.stop, hooks.fault(message), exit(0)),
    });
  const [left, right, ...others] = served;
  const wheelCodes = [left, right].map((device) => codeOf(device));
  const bothWheels = wheelCodes.map(({ wheel }) => wheel!);
  const wheelSetUp = [...pins.setUp];
  const wheels = new Wheels(bothWheels, { timers, tickMs: shape.tickMs, isRunning, newWord });
  const codes = others.map((device) => ({ device, ...codeOf(device, wheels) }));

  const setters = new Map(
    codes.flatMap(({ device, outputs = [] }) =>
      outputs.map((set, place) => {
        const { name } = channelsOf(device).filter(({ direction }) => direction === "out")[place];
        const index = shape.outputs.findIndex((output) => output.name === name);
        return [index, shared(set(load(given)))] as const;
      }),
    ),
  );
  const tick = tickBody({
    ...{ registers, interpreter, timers, wheels, newWord, inPool, now, tickMs: shape.tickMs },
    sense: [...wheelCodes, ...codes].map(({ sense }) => sense),
    afterwards: missesUsbHost && hooks.lookForUsbHost(missesUsbHost.frameAt, shape.tickMs),
    sensesInJavaScript,
    outputs: setters,
    outputValue: given,
    log:
      box &&
      logInMachineCode(box.plan, { registers, newWord, inPool, answer: hooks.add(box.answer) }),
    hasLeaves: shape.leaves.size > 0,
  });
  const leaves = leafEntries(shape, unwrapped, { interpreter, newWord, inPool });
  const attach = interpreter.attach();
  const start = block(
    when(not(registers.clock.isSetUp), exit(Drivers.WrongClock)),
    when(not(and(pins.checks)), exit(Drivers.WrongPins)),
    interpreter.link(alsoGiven),
    clock.start,
    codes.map(({ start }) => start),
    wheels.renewLease,
    timers.alarm && [timers.alarm.hook(load(given)), timers.alarm.ringNow],
    exit(Drivers.MachineCode),
  );

  const show = codes.find(({ show }) => show)?.show;
  const named = {
    start: entryOf(start, given, alsoGiven),
    interrupt: entryOf(timers.handler()),
    end: entryOf([wheels.stop, timers.alarm?.unhook]),
    attach: entryOf(attach, pool, ...interpreter.given),
    tick: entryOf(tick),
    now: entryOf(exit(now)),
    drive: entryOf(wheels.drive, ...wheels.speeds),
    stop: entryOf(wheels.stop),
    ...(show && { show: entryOf(show(load(given)), given) }),
  };
  const outputs = new Map([...setters].map(([index, set]) => [index, entryOf(set, given)]));
  const { watches } = pins;
  const glue = [...leaves.values()].flatMap(({ setters, drive, call }) => [
    ...setters.values(),
    drive,
    call,
  ]);
  const all = [...Object.values(named), ...outputs.values(), ...watches.values(), ...glue];
  const entries = [...new Set(all)].filter((entry) => entry !== undefined);
  verifyLibrary({ entries, words });
  return {
    entries,
    words,
    named,
    outputs,
    watches,
    leaves,
    hooks: hooks.makers,
    wheelSetUp,
    setUp: pins.setUp.slice(wheelSetUp.length),
    pollMs: timers.alarm ? undefined : pollMs,
  };
}
