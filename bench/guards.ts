/** The guard workload: the first limit that the distance is under picks the speed. */
export interface Guards {
  readonly nodes: number;
  readonly rules: readonly { readonly limit: number; readonly speed: number }[];
}

export const CRUISE_SPEED = 70;
/** Beyond every limit, so that every guard is looked at and is false. */
export const CLEAR_MM = 3000;

/** Each guard is three nodes; the fallback and the last drive are two more. */
export function guards(nodes: number, mmApart = 8): Guards {
  const rule = (_: unknown, index: number) => ({ limit: 20 + mmApart * index, speed: index % 60 });
  return { nodes, rules: Array.from({ length: Math.round((nodes - 2) / 3) }, rule) };
}

export function speedAt({ rules }: Guards, mm: number): number {
  return rules.find(({ limit }) => mm < limit)?.speed ?? CRUISE_SPEED;
}

export function guardTree({ rules }: Guards, sequence = "ReactiveSequence"): string {
  const drive = (speed: number): string => `Drive (left <- ${speed}, right <- ${speed})`;
  const branches = rules.map(
    ({ limit, speed }) => `${sequence} { front < ${limit}  ${drive(speed)} }`,
  );
  return `tree main = ReactiveFallback {\n${branches.join("\n")}\n${drive(CRUISE_SPEED)}\n}\n`;
}
