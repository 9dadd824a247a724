import type { Registers } from "../../chips/registers/registers.js";
import { and, binary, block, exit, increase, load, loop, match, not } from "../../ir/build.js";
import { routine, run, shift, slotIs, store, when, type Parts } from "../../ir/build.js";
import { invoke, peek, poke } from "../../ir/machine.js";
import type { Block, Case, Expr } from "../../ir/types.js";
import { Call, Control, Hook, Slot } from "../../runtime/abi.js";
import type { Interpreter } from "./interpreter.js";
import type { Log } from "./log.js";
import type { Timers } from "./timers.js";
import type { Wheels } from "./wheels.js";

/** What a tick is made of. */
export interface TickParts {
  readonly registers: Registers;
  readonly interpreter: Interpreter;
  readonly timers: Timers;
  readonly wheels: Wheels;
  readonly tickMs: number;
  newWord(): number;
  /** The address of a slot of the tree's pool. */
  inPool(slot: number): Expr;
  /** The clock in milliseconds. */
  readonly now: Expr;
  readonly sense: Parts;
  /** For the end of a tick that has finished. */
  readonly afterwards: Parts;
  readonly sensesInJavaScript: boolean;
  /** By their numbers, the outputs that are in machine code. Each reads `outputValue`. */
  readonly outputs: ReadonlyMap<number, Block>;
  readonly outputValue: number;
  readonly log?: Log;
  readonly hasLeaves: boolean;
}

/** Every step ends, but only the tree knows after how many requests. */
const MOST_REQUESTS = 2 ** 30;

/** A clock of whole milliseconds from 0, which loses none of the fractions. Not for interrupts. */
export function millisecondClock(
  registers: Registers,
  newWord: () => number,
): { start: Block; now: Expr } {
  const [ms, countedTo, passed] = [newWord(), newWord(), newWord()];
  const countsPerMs = Math.round(registers.countsPerMs);
  const body = block(
    registers.clock.use(passed),
    store(passed, binary(binary(load(passed), "-", load(countedTo)), "/", countsPerMs)),
    increase(countedTo, binary(load(passed), "*", countsPerMs)),
    increase(ms, load(passed)),
    exit(load(ms)),
  );
  return { start: registers.clock.use(countedTo), now: routine(body) };
}

/** What `Machine.tick` does, with no JavaScript unless a leaf or a device has some. */
export function tickBody(parts: TickParts): Block {
  const { registers, interpreter, timers, wheels, newWord } = parts;
  const callOrQuit = (hook: Hook): Block =>
    when(not(interpreter.call(interpreter.hooks, hook)), exit(0));
  const began = newWord();
  return block(
    keepPace(parts, began),
    wheels.reportPress(run(interpreter.call(interpreter.hooks, Hook.Press)), newWord()),
    parts.sense,
    when(
      load(Control.Step),
      [parts.sensesInJavaScript && callOrQuit(Hook.Sense), when(not(step(parts)), exit(0))],
      callOrQuit(Hook.Tick),
    ),
    wheels.renewLease,
    timers.ifAlive(registers.kickWatchdog),
    parts.afterwards,
    parts.log?.afterTick(began),
  );
}

/** Drops the ticks that Espruino replays, by a finer clock than the tree's. */
function keepPace({ registers, tickMs, newWord, inPool, now }: TickParts, count: number): Block {
  const [lastCount, gap] = [newWord(), newWord()];
  const period = tickMs * registers.countsPerMs;
  // The tree counts a late tick itself, unless whole milliseconds hide it.
  const hiddenLateness = and([
    slotIs(gap, ">", Math.round(1.5 * period)),
    peek(inPool(Slot.Mode)),
    binary(binary(now, "-", peek(inPool(Slot.Clock))), "<=", 2),
  ]);
  return block(
    registers.clock.use(count),
    store(gap, binary(load(count), "-", load(lastCount))),
    when(and([slotIs(gap, ">=", 0), slotIs(gap, "<", Math.round(period / 2))]), exit(0)),
    store(lastCount, load(count)),
    tickMs === 1 &&
      when(hiddenLateness, poke(inPool(Slot.Late), binary(peek(inPool(Slot.Late)), "+", 1))),
  );
}

/** Runs the tree's step and serves its requests. It is false if JavaScript threw. */
function step(parts: TickParts): Expr {
  const { interpreter, wheels, newWord, inPool, outputs, log } = parts;
  const [door, request] = [newWord(), newWord()];
  const inJavaScript = when(not(interpreter.call(interpreter.calls, load(request))), exit(0));

  const drive = when(not(load(Control.WheelsStill)), [
    store(wheels.speeds[0], peek(inPool(Slot.Left))),
    store(wheels.speeds[1], peek(inPool(Slot.Right))),
    wheels.drive,
  ]);
  const setters = [...outputs].map(([index, body]): Case => ({ values: [index], body }));
  const output = block(
    store(parts.outputValue, peek(inPool(Slot.B))),
    match(peek(inPool(Slot.A)), setters, inJavaScript),
  );
  const served: Case[] = [{ values: [Call.Drive], body: drive }];
  if (outputs.size > 0) served.push({ values: [Call.Output], body: output });

  return routine(
    block(
      // An odd address means Thumb, and the step resumes two bytes on.
      store(door, binary(binary(inPool(0), "+", shift(load(Control.Step), "<<", 2)), "+", 1)),
      log && [store(request, parts.now), log.beforeStep(load(request))],
      store(request, invoke(load(door), log ? load(request) : parts.now)),
      increase(door, 2),
      loop(MOST_REQUESTS, newWord(), [
        when(not(load(request)), [log?.afterStep, exit(1)]),
        match(load(request), served, inJavaScript),
        parts.hasLeaves && log?.afterCall(request, interpreter.answer),
        store(request, invoke(load(door), load(interpreter.answer))),
      ]),
      exit(0),
    ),
  );
}
