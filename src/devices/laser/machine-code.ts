import { and, binary, block, dispatch, exit, increase, load, loop, not } from "../../ir/build.js";
import { or, routine, run, select, shared, shift, slotIs, store, when } from "../../ir/build.js";
import type { Operand, Parts } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { MachineChip, MachineCode, MachineTools } from "../machine-code.js";
import { Kept, Limit, Op, Register, Verdict } from "./board.js";
import { setUpSteps, type Step } from "./set-up.js";

/* The same driver as in board.ts. */

const WRITES_A_TICK = 6;

/** Each tick's share of the set-up is a few plain writes, or one step of any other kind. */
function sharesOf(steps: readonly Step[]): Step[][] {
  const shares: Step[][] = [];
  for (const step of steps) {
    const last = shares.at(-1);
    const fits = step[0] === Op.Write && last?.[0][0] === Op.Write && last.length < WRITES_A_TICK;
    if (fits) last.push(step);
    else shares.push([step]);
  }
  return shares;
}

/** Moves `stage` on when its share is done, and back to 0 if the chip fails to answer. */
function setUp(tools: MachineTools, { read, write }: MachineChip, stage: number, progress: Parts) {
  const [message, value, failures, cell, bit] = Array.from({ length: 5 }, tools.word);
  const kept = [tools.word(), tools.word()];
  const noting = (result: Operand) => store(failures, binary(result, "|", load(failures)));
  // The message is a register and a value, which as one constant take less room.
  const register = shift(load(message), ">>>", 8);
  const send = shared(noting(write(register, 1, load(message))));
  const fetch = shared(store(value, read(register, 1)), noting(load(value)));
  const sendWith = (bits: Operand): Block =>
    block(store(message, binary(load(message), "|", bits)), send);

  const cells = load(kept[Kept.Cells]);
  const isUnwanted = or([
    not(binary(cells, "&", 127)),
    and([binary(cells, ">", 127), slotIs(cell, "<", Limit.FirstApertureCell)]),
  ]);
  const pickCells = shared(
    fetch,
    store(bit, 1),
    loop(8, tools.word(), [
      when(
        binary(load(value), "&", load(bit)),
        when(
          isUnwanted,
          store(value, binary(load(value), "^", load(bit))),
          increase(kept[Kept.Cells], -1),
        ),
      ),
      increase(bit, load(bit)),
      increase(cell),
    ]),
    sendWith(load(value)),
  );

  const waitUnless = (isDone: Expr) => [fetch, when(not(isDone), exit(0))];
  const ops: Record<Op, (given: number) => Parts> = {
    [Op.Write]: () => send,
    [Op.SetBits]: (bits) => [fetch, sendWith(binary(load(value), "|", bits))],
    [Op.ClearBits]: (bits) => [fetch, sendWith(binary(load(value), "&", 255 - bits))],
    [Op.AwaitValue]: (wanted) => waitUnless(slotIs(value, "==", wanted)),
    [Op.AwaitBits]: (bits) => waitUnless(binary(load(value), "&", bits)),
    [Op.Keep]: (which) => [fetch, store(kept[which], load(value))],
    [Op.WriteKept]: (which) => sendWith(load(kept[which])),
    [Op.PickCells]: (first) => [store(cell, first), pickCells],
  };
  const shares = sharesOf(setUpSteps()).map((steps) =>
    block(
      steps.map(([op, at, given]) => [
        store(message, 256 * at + (op === Op.Write ? given : 0)),
        ops[op](given),
      ]),
    ),
  );
  const isDone = routine(block(dispatch(stage, [...shares.entries()]), exit(1)));
  return {
    stages: shares.length,
    advance: block(
      store(failures, 0),
      when(isDone, [increase(stage), progress]),
      when(slotIs(failures, "<", 0), store(stage, 0)),
    ),
  };
}

export function laserInMachineCode(
  tools: MachineTools,
  link: MachineChip,
  name: string,
  maxMm: number,
): MachineCode {
  const [stage, heardAt, status, mm, previous] = Array.from({ length: 5 }, tools.word);
  const progress = store(heardAt, tools.now);
  const { stages, advance } = setUp(tools, link, stage, progress);
  const verdictIs = (...verdicts: Verdict[]) =>
    or(verdicts.map((verdict) => slotIs(status, "==", verdict)));

  const collect = block(
    store(status, link.read(Register.InterruptStatus, 2)),
    when(or([slotIs(status, "<", 0), not(binary(load(status), "&", Limit.NewSample))]), exit(0)),
    store(mm, link.read(Register.RangeMm, 2)),
    run(link.write(Register.InterruptClear, 1, 1)),
    store(status, binary(shift(load(status), ">>>", 3), "&", 15)),
    when(slotIs(mm, "<", 0), exit(0)),
    when(and([load(status), slotIs(status, "<=", Verdict.LastHardwareFault)]), exit(0)),
    store(
      mm,
      select(verdictIs(Verdict.TooDim, Verdict.BadPhase, Verdict.UnevenPhase), maxMm, load(mm)),
    ),
    store(status, binary(binary(binary(load(mm), "min", load(previous)), "min", maxMm), "max", 1)),
    store(previous, load(mm)),
    tools.answer(name, load(status)),
    progress,
    exit(0),
  );
  return {
    start: store(previous, maxMm),
    sense: [
      when(slotIs(stage, "<", stages), advance, run(routine(collect))),
      when(binary(binary(tools.now, "-", load(heardAt)), ">", Limit.QuietMs), store(stage, 0)),
    ],
  };
}
