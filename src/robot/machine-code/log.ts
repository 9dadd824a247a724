import type { Registers } from "../../chips/registers/registers.js";
import { and, binary, block, exit, increase, load, loop, not, or } from "../../ir/build.js";
import { shared, shift, slotIs, store, when, type Operand } from "../../ir/build.js";
import { peek, poke, pokeHalf } from "../../ir/machine.js";
import type { Block, Expr } from "../../ir/types.js";
import { Call, Control, Slot } from "../../runtime/abi.js";
import { Box, Cause, Packing, Ring, Track } from "../../runtime/black-box/layout.js";
import type { LogPlan } from "../black-box/plan.js";

/** What a tick does to write the ring, as runtime/black-box/script-log.ts does in JavaScript. */
export interface Log {
  beforeStep(clock: Expr): Block;
  afterCall(call: number, answer: number): Block;
  readonly afterStep: Block;
  /** The word `began` has the clock's count from the start of the tick. */
  afterTick(began: number): Block;
}

interface Means {
  readonly registers: Registers;
  newWord(): number;
  inPool(slot: number): Expr;
  /** Has JavaScript answer the host. */
  readonly answer: Block;
}

/** Positions start again from here, long before they could overflow. */
const LAST_POSITION = 2 ** 30;

export function logInMachineCode(plan: LogPlan, means: Means): Log {
  const { registers, newWord, inPool } = means;
  const { size } = plan;
  const [isOn, at, half, track, value, change, place] = Array.from({ length: 7 }, newWord);
  const wordAt = (base: Expr, index: number): Expr =>
    binary(shift(load(index), "<<", 2), "+", base);
  const lastValues = binary(load(Box.Memory), "+", 2 * size);

  const putHalf = shared(
    pokeHalf(binary(shift(load(at), "<<", 1), "+", load(Box.Memory)), load(half)),
    increase(Box.Head),
    increase(at),
    when(slotIs(at, "==", size), store(at, 0)),
  );
  const put = (halfword: Operand): Block => block(store(half, halfword), putHalf);
  const putWord = shared(put(load(change)), put(shift(load(change), ">>>", 16)));
  const isLong = binary(
    shift(load(change), ">>>", Packing.ChangeBits),
    "|",
    shift(load(track), ">>>", Packing.TrackBits),
  );
  const writeValue = shared(
    store(place, wordAt(lastValues, track)),
    store(change, binary(binary(load(value), "-", peek(load(place))), "+", Packing.Bias)),
    poke(load(place), load(value)),
    when(
      isLong,
      [put(binary(load(track), "|", Packing.Long)), putWord],
      put(binary(shift(load(track), "<<", Packing.ChangeBits), "|", load(change))),
    ),
  );
  const writeIfNew = shared(when(slotIs(value, "!=", peek(wordAt(lastValues, track))), writeValue));
  const slotIfNew = shared(store(value, peek(wordAt(inPool(0), track))), writeIfNew);
  const write = (to: number, word: Operand, how = writeValue): Block =>
    block(store(value, word), store(track, to), how);
  const changes = (slots: readonly number[]): Block =>
    block(slots.map((slot) => [store(track, slot), slotIfNew]));

  const wordsLeft = newWord();
  /** Copies so many words from `place`. */
  const copy = shared(
    loop(size, newWord(), [
      when(not(load(wordsLeft)), exit(0)),
      store(change, peek(load(place))),
      putWord,
      increase(place, 4),
      store(wordsLeft, binary(load(wordsLeft), "-", 1)),
    ]),
  );
  const tell = (of: Track, word: Expr): Block => poke(binary(load(place), "+", 4 * of), word);
  const checkpoint = shared(
    store(place, lastValues),
    tell(Track.Cause, load(Box.Cause)),
    tell(Track.Link, binary(load(Box.Head), "-", load(Box.Checkpoint))),
    tell(Track.WheelsStill, load(Control.WheelsStill)),
    tell(Track.Fault, load(Box.Fault)),
    when(slotIs(Box.Head, ">", LAST_POSITION), [
      store(Box.Head, load(at)),
      store(Box.Begun, load(at)),
    ]),
    store(Box.Checkpoint, load(Box.Head)),
    put(Packing.Checkpoint),
    [store(wordsLeft, plan.tracks), copy],
    [store(place, inPool(0)), store(wordsLeft, load(Control.Step)), copy],
    store(Box.Due, binary(load(Box.Head), "+", Math.ceil(size / Ring.Parts))),
    store(Box.Cause, Cause.Routine),
  );
  const readings = plan.sensors.map(({ slot, stale }) =>
    stale
      ? when(not(peek(inPool(stale.ageSlot))), write(slot, peek(inPool(slot))))
      : changes([slot]),
  );
  const isWanted = and([
    slotIs(Control.Step, "<=", Math.floor(size / Ring.LeastPerWord)),
    or([peek(inPool(Slot.Mode)), load(Box.Watched)]),
  ]);

  return {
    beforeStep: (clock) =>
      block(
        store(isOn, 0),
        when(isWanted, [
          when(slotIs(Box.Head, ">=", load(Box.Due)), checkpoint),
          store(isOn, 1),
          write(Track.Clock, clock),
          readings,
        ]),
      ),
    afterCall: (call, answer) =>
      when(and([load(isOn), slotIs(call, ">=", Call.FirstLeaf)]), [
        changes(plan.ports),
        write(Track.Answer, load(answer), writeIfNew),
        write(Track.Call, load(call)),
      ]),
    afterStep: when(load(isOn), changes(plan.commands)),
    afterTick: (began) =>
      block(
        when(load(Box.Watched), [
          store(Box.Watched, binary(load(Box.Watched), "-", 1)),
          registers.clock.use(value),
          store(value, binary(binary(load(value), "-", load(began)), "*", 100)),
          store(Box.Took, binary(load(value), "/", Math.round(registers.countsPerMs))),
        ]),
        when(load(Box.Owed), means.answer),
      ),
  };
}
