import { minus, over, times } from "../../ir/arithmetic.js";
import { abs, and, binary, block, exit, increase, load, not, or } from "../../ir/build.js";
import { routine, run, select, shift, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { MachineChip, MachineCode, MachineTools } from "../machine-code.js";
import { Ms, Rate, type GyroChip } from "./board.js";

/* The same driver as in board.ts. Rates are in the chip's counts, or in fine ones. */

const FINE = 256;

/** Whether there is a reading, which is then in the word `rate`. */
function sampler(
  tools: MachineTools,
  { read, write }: MachineChip,
  chip: GyroChip,
  rate: number,
): Expr {
  const [register, value, isAwake, wokenAt] = Array.from({ length: 4 }, tools.word);
  const holds = routine([exit(binary(read(load(register), 1), "==", load(value)))]);
  const takes = routine(block(run(write(load(register), 1, load(value))), exit(holds)));
  const settings = chip.settings.flatMap((at, i) =>
    i % 2 ? [] : [[store(register, at), store(value, chip.settings[i + 1])]],
  );
  const wake = routine(
    block(
      store(value, read(chip.identityAt, 1)),
      when(not(or(chip.identities.map((identity) => slotIs(value, "==", identity)))), exit(0)),
      settings.map((setting) => [setting, when(not(takes), exit(0))]),
      exit(1),
    ),
  );
  const swapped = binary(shift(load(rate), ">>>", 8), "|", shift(load(rate), "<<", 8));
  const word = chip.isLowByteFirst ? binary(swapped, "&", 0xffff) : load(rate);
  return routine(
    block(
      when(not(load(isAwake)), [store(isAwake, wake), store(wokenAt, tools.now), exit(0)]),
      when(binary(abs(minus(tools.now, load(wokenAt))), "<=", Ms.Settling), exit(0)),
      store(rate, read(chip.rateAt, 2)),
      when(slotIs(rate, "<", 0), exit(0)),
      // A chip that has lost power says 0. The last of its settings is still in the two words.
      when(and([not(load(rate)), not(holds)]), [store(isAwake, 0), exit(0)]),
      store(rate, minus(binary(word, "^", 0x8000), 0x8000)),
      exit(1),
    ),
  );
}

/** `hasRested` takes a reading, and is true after a whole rest. Then `mean` is its fine rate. */
function restMeter(tools: MachineTools, rate: number, mostWander: number) {
  const [count, since, sum, smooth, least, most, mean] = Array.from({ length: 7 }, tools.word);
  const fineRate = times(load(rate), FINE);
  const spare = times(binary(load(sum), "%", load(count)), FINE);
  const reset = store(count, 0);
  const hasRested = routine(
    block(
      increase(smooth, over(minus(fineRate, load(smooth)), 4)),
      when(not(load(count)), [
        [smooth, least, most].map((word) => store(word, fineRate)),
        store(since, tools.now),
        store(sum, 0),
      ]),
      increase(count),
      increase(sum, load(rate)),
      store(least, binary(load(least), "min", load(smooth))),
      store(most, binary(load(most), "max", load(smooth))),
      when(
        or([
          tools.driven(0),
          tools.driven(1),
          binary(minus(load(most), load(least)), ">", mostWander),
        ]),
        [reset, exit(0)],
      ),
      when(binary(minus(tools.now, load(since)), "<", Ms.Rest), exit(0)),
      store(mean, times(over(load(sum), load(count)), FINE)),
      increase(mean, over(spare, load(count))),
      reset,
      exit(1),
    ),
  );
  return { hasRested, mean: load(mean), reset };
}

/** Moves whole `unit`s from one word to another, and leaves the rest to be added to. */
function carry(from: number, unit: number, to: number): Block {
  return [increase(to, over(load(from), unit)), store(from, binary(load(from), "%", unit))];
}

/** `counts` are those of a thousand degrees a second, and less than 0 if it is upside down. */
export function gyroInMachineCode(
  tools: MachineTools,
  link: MachineChip,
  chip: GyroChip,
  counts: number,
  name: string,
): MachineCode {
  const [rate, lastRate, lastTime, elapsed, isFollowing] = Array.from({ length: 5 }, tools.word);
  const [bias, knowsBias, result] = Array.from({ length: 3 }, tools.word);
  // The heading is `degrees`, and then a `part` in counts times half a ms, and a `finePart`.
  const [degrees, part, finePart] = Array.from({ length: 3 }, tools.word);
  const degree = 2 * counts;
  const fine = (degreesASecond: number): number =>
    Math.round((FINE * degreesASecond * Math.abs(counts)) / 1000);
  const meter = restMeter(tools, rate, fine(Rate.Wander));
  const leeway = select(load(knowsBias), fine(Rate.Creep), fine(chip.mostBias));

  const answer = (channel: string, value: Expr): Block =>
    block(store(result, value), tools.answer(channel, load(result)));

  const sense = block(
    store(elapsed, minus(tools.now, load(lastTime))),
    when(not(sampler(tools, link, chip, rate)), [
      meter.reset,
      when(slotIs(elapsed, ">", Ms.Away), store(isFollowing, 0)),
      exit(0),
    ]),
    when(
      and([load(knowsBias), tools.isRunning]),
      meter.reset,
      when(and([meter.hasRested, binary(abs(minus(meter.mean, load(bias))), "<", leeway)]), [
        store(bias, meter.mean),
        store(knowsBias, 1),
      ]),
    ),
    when(not(load(knowsBias)), exit(0)),
    when(and([load(isFollowing), slotIs(elapsed, "<", Ms.LongestTick)]), [
      increase(part, times(binary(load(rate), "+", load(lastRate)), load(elapsed))),
      increase(finePart, times(times(load(bias), load(elapsed)), -2)),
      carry(finePart, FINE, part),
      carry(part, degree, degrees),
    ]),
    store(isFollowing, 1),
    store(lastRate, load(rate)),
    increase(lastTime, load(elapsed)),
    // Twice a number, less half of that, is the number rounded.
    store(result, over(times(minus(load(rate), over(load(bias), FINE)), 2000), counts)),
    answer(`${name}.rate`, minus(load(result), over(load(result), 2))),
    answer(name, binary(over(load(part), counts), "+", load(degrees))),
    answer(
      `${name}.fine`,
      binary(over(times(load(part), 1000), degree), "+", times(load(degrees), 1000)),
    ),
    exit(0),
  );
  return { sense: run(routine(sense)) };
}
