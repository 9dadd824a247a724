/**
 * Turns a sonar's raw distances into readings from 1 to `maxMm`. A nearer one counts at once, and a
 * farther one only when the next agrees, since a missed echo must not look like a clear path.
 */
export function createSonarFilter(maxMm: number): (mm: number) => number {
  let previous = maxMm;
  return function (mm) {
    const reading = Math.min(mm, previous, maxMm) | 0 || 1;
    previous = mm;
    return reading;
  };
}
