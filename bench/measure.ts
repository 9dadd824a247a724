/** One figure. A baseline, or a figure that is only for information, has no target. */
export interface Measure {
  readonly name: string;
  readonly value: number;
  readonly target: string | null;
  readonly met: boolean | null;
}

function rounded(value: number): number {
  return value >= 1000 ? Math.round(value) : Number(value.toPrecision(3));
}

export function noted(name: string, value: number): Measure {
  return { name, value: rounded(value), target: null, met: null };
}

export function atMost(name: string, value: number, limit: number): Measure {
  return { name, value: rounded(value), target: `at most ${limit}`, met: value <= limit };
}

export function atLeast(name: string, value: number, limit: number): Measure {
  return { name, value: rounded(value), target: `at least ${limit}`, met: value >= limit };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** A figure from a run that did not do what it should have is worse than none. */
export function ensure(holds: boolean, what: string): void {
  if (!holds) throw new Error(`The benchmark went wrong: expected ${what}.`);
}
