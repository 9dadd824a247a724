/** What the build puts in place of `Math`'s functions in a project's code. Only those in use are kept. */

/** Espruino rounds a negative half down. */
export function round(x: number): number {
  const whole = Math.round(x);
  return x - whole === 0.5 ? whole + 1 : whole;
}

/** Espruino goes by way of logarithms. One step of Newton's makes a whole root exact. */
export function sqrt(x: number): number {
  const guess = Math.sqrt(x);
  // On the RP2040 a sum with NaN in it is not NaN.
  return guess && isFinite(guess) ? (guess + x / guess) / 2 : guess;
}

/** Espruino goes by way of logarithms for all but the powers from 0 to 9. */
export function pow(base: number, exponent: number): number {
  let power = 1;
  if ((exponent | 0) === exponent) {
    for (let bits = Math.abs(exponent); bits; bits >>>= 1) {
      if (bits & 1) power *= base;
      base *= base;
    }
    return exponent < 0 ? 1 / power : power;
  }
  if (base < 0 && exponent % 1) return NaN;
  power = Math.pow(base, exponent);
  const whole = Math.round(power);
  return isFinite(power) && Math.abs(power - whole) < power / 1e14 ? whole : power;
}

/** Boards that are short of flash have series for `sin` and `atan`, which hold only near 0. */
const hasFullLibrary = Math.cos(0) === 1;

export const sin = hasFullLibrary
  ? Math.sin
  : function (angle: number): number {
      const halfTurns = Math.round(angle / Math.PI);
      angle -= halfTurns * Math.PI;
      const third = Math.sin(Math.abs(angle) / 3);
      const size = third * (3 - 4 * third * third);
      return angle < 0 === !(halfTurns % 2) ? -size : size;
    };

export const cos = hasFullLibrary
  ? Math.cos
  : function (angle: number): number {
      return sin(angle + Math.PI / 2);
    };

export const tan = hasFullLibrary
  ? Math.tan
  : function (angle: number): number {
      return sin(angle) / sin(angle + Math.PI / 2);
    };

export const atan = hasFullLibrary
  ? Math.atan
  : function (slope: number): number {
      const size = Math.abs(slope);
      // Espruino itself turns a steep slope into a shallow one.
      if (size < 0.4 || size > 2.5) return Math.atan(slope);
      return (slope / size) * (Math.PI / 4 + Math.atan((size - 1) / (size + 1)));
    };

export const atan2 = hasFullLibrary
  ? Math.atan2
  : function (y: number, x: number): number {
      if (x === 0) return y && Math.atan2(y, x);
      return atan(y / x) + (x > 0 ? 0 : y < 0 ? -Math.PI : Math.PI);
    };

export const asin = hasFullLibrary
  ? Math.asin
  : function (x: number): number {
      return atan(x / Math.sqrt(1 - x * x));
    };

export const acos = hasFullLibrary
  ? Math.acos
  : function (x: number): number {
      return Math.PI / 2 - atan(x / Math.sqrt(1 - x * x));
    };
