/** A wheel that lags behind the speed that is wanted of it: its speed after so long, and its travel. */
export function approach(
  speed: number,
  wanted: number,
  ms: number,
  lagMs: number,
): { speed: number; mm: number } {
  const remaining = Math.exp(-ms / lagMs);
  const excess = speed - wanted;
  return {
    speed: wanted + excess * remaining,
    mm: (wanted * ms + excess * lagMs * (1 - remaining)) / 1000,
  };
}
