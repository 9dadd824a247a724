/** Gives bytes that look random, and are the same on every run. */
export function noiseSource(): () => number {
  let state = 1;
  return () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return state >>> 24;
  };
}
