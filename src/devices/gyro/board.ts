import { Slot } from "../../runtime/abi.js";
import type { Read, Write } from "../../runtime/pins/i2c.js";

/** What differs between kinds of gyro. Rates are in degrees a second. */
export interface GyroChip {
  identityAt: number;
  identities: number[];
  /** Register, value, register, value... The last is lost if the chip loses power. */
  settings: number[];
  rateAt: number;
  isLowByteFirst: boolean;
  countsPerThousandDegrees: number;
  /** A steady rate above this is a turn. */
  mostBias: number;
}

export const enum Ms {
  /** From being woken until its readings are good. */
  Settling = 100,
  /** It must lie still for this long to have its bias measured. */
  Rest = 1000,
  /** A shorter silence is bridged. What it turns in a longer one is lost. */
  Away = 100,
  /** The watchdog ends any real pause before this, so the clock has been set. */
  LongestTick = 2500,
}

export const enum Rate {
  /** How far a smoothed reading may wander, at rest. */
  Wander = 0.4,
  /** How far a later rest may move the bias, as it does when the chip warms up. */
  Creep = 0.25,
}

/** After `gyro`. Each of the two headings is followed by its age. */
const enum Place {
  Age = 1,
  Rate,
  Fine,
  FineAge,
}

/** Whether it is the right chip, and has taken its settings. */
function wake(read: Read, write: Write, chip: GyroChip): boolean {
  const settings = chip.settings;
  let isSound = chip.identities.indexOf(read(chip.identityAt, 1)) >= 0;
  for (let i = 0; isSound && i < settings.length; i += 2) {
    write(settings[i], 1, settings[i + 1]);
    isSound = read(settings[i], 1) === settings[i + 1];
  }
  return isSound;
}

/** Gives the chip's rate in its own counts, or nothing. It is set up whenever it needs to be. */
export function sampler(
  read: Read,
  write: Write,
  describe: () => GyroChip,
): (time: number) => number | undefined {
  const { rateAt, isLowByteFirst } = describe();
  const [rangeAt, range] = describe().settings.slice(-2);
  let isAwake = false;
  let isSettled = false;
  let wokenAt = 0;
  return function (time) {
    if (isSettled) {
      const word = read(rateAt, 2);
      if (word < 0) return undefined;
      // Those two are also what a chip that has lost power says, and one that has gone.
      if (word % 0xffff || read(rangeAt, 1) === range) {
        return (isLowByteFirst ? (word << 24) | ((word >> 8) << 16) : word << 16) >> 16;
      }
      isSettled = isAwake = false;
    } else if (isAwake) {
      isSettled = Math.abs(time - wokenAt) > Ms.Settling;
    } else {
      isAwake = wake(read, write, describe());
      wokenAt = time;
    }
    return undefined;
  };
}

/** Takes a rate a tick, or none while the wheels are driven. After a whole rest, gives its mean. */
export function restMeter(): (time: number, rate?: number) => number | undefined {
  let count = 0;
  let since = 0;
  let sum = 0;
  let smooth = 0;
  let least = 0;
  let most = 0;
  return function (time, rate) {
    if (rate === undefined) return void (count = 0);
    smooth += (rate - smooth) / 4;
    if (!count) {
      least = most = smooth = rate;
      since = time;
      sum = 0;
    }
    count++;
    sum += rate;
    if (smooth < least) least = smooth;
    else if (smooth > most) most = smooth;
    if (most - least > Rate.Wander) count = 0;
    else if (Math.abs(time - since) >= Ms.Rest) {
      const mean = sum / count;
      count = 0;
      return mean;
    }
    return undefined;
  };
}

/** Makes the `sense` that adds up a gyro's rates. It says nothing until it knows their bias. */
export function headingKeeper(
  sample: (time: number) => number | undefined,
  countsPerThousandDegrees: number,
  mostBias: number,
  now: () => number,
  readings: Int32Array,
  place: number,
): () => void {
  const meter = restMeter();
  const pool = new Int32Array(readings.buffer);
  const scale = 1000 / countsPerThousandDegrees;
  let bias = NaN;
  let isMetering = false;
  /** In thousandths of a degree. */
  let heading = 0;
  let lastRate = 0;
  let lastTime = NaN;
  return function () {
    const time = now() | 0;
    const elapsed = (time - lastTime) | 0;
    let rate = sample(time);
    if (rate === undefined) {
      meter(time);
      if (elapsed > Ms.Away) lastTime = NaN;
      return;
    }
    rate *= scale;
    // While the tree runs, a slow and steady turn is always a turn.
    if (!pool[Slot.Mode] || isNaN(bias)) {
      isMetering = true;
      const mean = meter(time, pool[Slot.Left] | pool[Slot.Right] ? undefined : rate)!;
      if (Math.abs(mean - (bias || 0)) < (isNaN(bias) ? mostBias : Rate.Creep)) bias = mean;
      if (isNaN(bias)) return;
    } else if (isMetering) {
      meter(time);
      isMetering = false;
    }
    rate -= bias;
    if (elapsed >>> 0 < Ms.LongestTick) heading += ((rate + lastRate) * elapsed) / 2;
    lastRate = rate;
    lastTime = time;
    readings[place] = Math.round(heading / 1000);
    readings[place + Place.Rate] = Math.round(rate);
    readings[place + Place.Fine] = heading;
    readings[place + Place.Age] = readings[place + Place.FineAge] = 0;
  };
}
