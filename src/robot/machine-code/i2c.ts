import { soon, type Line } from "../../chips/registers/registers.js";
import type { MachineChip } from "../../devices/machine-code.js";
import { and, binary, block, exit, load, loop, not, or, routine } from "../../ir/build.js";
import { select, shared, shift, slotIs, store, when, type Operand } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";

/* An I2C bus on any two pins. Unlike Espruino's, it hears a missing chip and gives up on a stuck line. */

/** At 100 kHz, which every chip takes, the clock is low for 4.7 µs and high for 4. */
const PAUSE_MICROSECONDS = 4.7;
/** The least that a round of an empty loop takes. */
const CYCLES_A_ROUND = 6;
const BITS_WITH_ACK = 9;
const [WRITING, READING] = [0, 1];
/** As nine bits: the data line is left to the chip, and we say whether we want more. */
const [TAKE_MORE, TAKE_LAST] = [0x1fe, 0x1ff];

/** Each is false if it failed. Between `start` and `stop`, the clock rests low. */
function signalsOn(scl: Line, sda: Line, megahertz: number, newWord: () => number) {
  const rounds = Math.ceil((PAUSE_MICROSECONDS * megahertz) / CYCLES_A_ROUND);
  const pause = shared(loop(rounds, newWord(), []));
  // A chip may hold the clock while it thinks.
  const rise = routine(
    block(pause, scl.release, when(not(soon(scl.isHigh, newWord())), exit(0)), pause, exit(1)),
  );
  const riseOrFail = when(not(rise), exit(0));
  const [bits, hasRisen] = [newWord(), newWord()];

  // A chip that was cut off in mid byte holds the data line until it has been clocked to the end.
  const isFreed = routine(
    block(
      loop(BITS_WITH_ACK, newWord(), [when(sda.isHigh, exit(1)), scl.pullLow, riseOrFail]),
      exit(sda.isHigh),
    ),
  );
  const swapBits = routine(
    block(
      loop(BITS_WITH_ACK, newWord(), [
        when(binary(load(bits), "&", 1 << 8), sda.release, sda.pullLow),
        riseOrFail,
        store(bits, binary(shift(load(bits), "<<", 1), "|", sda.isHigh)),
        scl.pullLow,
      ]),
      exit(1),
    ),
  );
  const swap = (nine: Operand, result: Expr): Expr =>
    routine(block(store(bits, nine), exit(result)));
  const isAcknowledged = routine([exit(and([swapBits, not(binary(load(bits), "&", 1))]))]);

  return {
    /** Espruino's own bus may have left either line low. */
    letGo: routine(block(scl.release, sda.release, pause, exit(scl.isHigh))),
    start: routine(block(when(not(isFreed), exit(0)), sda.pullLow, pause, scl.pullLow, exit(1))),
    stop: routine(
      block(
        scl.pullLow,
        sda.pullLow,
        store(hasRisen, rise),
        sda.release,
        pause,
        exit(and([load(hasRisen), sda.isHigh])),
      ),
    ),
    send: (byte: Expr): Expr => swap(binary(shift(byte, "<<", 1), "|", 1), isAcknowledged),
    /** Shifts a byte into a word. */
    take: (word: number, nine: number): Expr =>
      routine(
        block(
          when(not(swap(nine, swapBits)), exit(0)),
          store(bits, binary(shift(load(bits), ">>>", 1), "&", 255)),
          store(word, binary(shift(load(word), "<<", 8), "|", load(bits))),
          exit(1),
        ),
      ),
  };
}

/** Gives the chip at each address. */
export type Bus = (address: number) => MachineChip;

export function busOn(scl: Line, sda: Line, megahertz: number, newWord: () => number): Bus {
  const { letGo, start, stop, send, take } = signalsOn(scl, sda, megahertz, newWord);
  const [isBusy, isDone, address, register, count, value] = Array.from({ length: 6 }, newWord);
  const call = (way: number): Expr =>
    routine([exit(and([start, send(binary(shift(load(address), "<<", 1), "|", way))]))]);
  const callToWrite = call(WRITING);
  const point = routine([exit(and([callToWrite, send(load(register))]))]);
  const isOneByte = slotIs(count, "<", 2);

  const writing = and([
    point,
    or([isOneByte, send(shift(load(value), ">>>", 8))]),
    send(load(value)),
  ]);
  const reading = and([
    point,
    stop,
    call(READING),
    or([isOneByte, take(value, TAKE_MORE)]),
    take(value, TAKE_LAST),
    stop,
    // A chip that is pulled out while it speaks seems to say ones, so it must still be there.
    callToWrite,
  ]);

  /** An interrupt that finds the bus in use fails, and leaves all of its words alone. */
  function transfer(steps: Expr) {
    const whole = routine(
      block(
        when(not(letGo), exit(-1)),
        store(isDone, steps),
        exit(select(and([stop, load(isDone)]), load(value), -1)),
      ),
    );
    return (...given: Operand[]): Expr => {
      const result = newWord();
      const pass: Block = [address, register, count, value].map((word, place) =>
        store(word, given[place] ?? 0),
      );
      return routine(
        block(
          when(load(isBusy), exit(-1)),
          store(isBusy, 1),
          pass,
          store(result, whole),
          store(isBusy, 0),
          exit(load(result)),
        ),
      );
    };
  }
  const [read, write] = [transfer(reading), transfer(writing)];
  const staysHigh = scl.isFalling ? and([scl.isHigh, not(scl.isFalling)]) : scl.isHigh;
  // With the clock left high, the rest of Espruino's message would pass for a new one, to any chip.
  const breakIn = (work: Expr): Expr => {
    const result = newWord();
    return routine(
      block(
        when(or([load(isBusy), staysHigh]), exit(work)),
        store(result, work),
        scl.pullLow,
        exit(load(result)),
      ),
    );
  };
  return (chip) => ({ read: read.bind(0, chip), write: write.bind(0, chip), breakIn });
}
