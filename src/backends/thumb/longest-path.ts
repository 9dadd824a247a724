import { hopsOver, type Item } from "./assembler.js";

/**
 * The most instructions that can run from the first item to its return. Calls, and all branches
 * but those that close a loop, must lead forwards.
 */
export function longestPath(items: readonly Item[]): number {
  /** For the head of each loop, the cost of all its rounds but the last. */
  const earlierRounds = new Map<number, number>();
  const toReturn: number[] = new Array<number>(items.length + 1).fill(0);

  const costAt = (index: number, from: (index: number) => number): number => {
    const item = items[index];
    switch (item.kind) {
      case "label":
        return (earlierRounds.get(index) ?? 0) + from(index + 1);
      case "code":
        return item.halfwords.length + (item.returns ? 0 : from(index + 1));
      case "detour":
        return item.instructions + from(index + 1);
      case "call":
        return 1 + toReturn[item.target.index] + from(index + 1);
      case "jump": {
        const taken = item.target.index > index ? from(item.target.index) : 0;
        const passed = item.condition === undefined ? 0 : from(index + 1);
        return 1 + Math.max(Number(hopsOver(item)) + taken, passed);
      }
    }
  };

  for (let index = items.length - 1; index >= 0; index--) {
    const item = items[index];
    if (item.kind === "label" && item.label.loop) {
      const { times, lastIndex } = item.label.loop;
      const toLoopEnd = new Map<number, number>();
      for (let inner = lastIndex; inner > index; inner--) {
        toLoopEnd.set(
          inner,
          costAt(inner, (next) => toLoopEnd.get(next) ?? 0),
        );
      }
      earlierRounds.set(index, (times - 1) * toLoopEnd.get(index + 1)!);
    }
    toReturn[index] = costAt(index, (next) => toReturn[next]);
  }
  return toReturn[0];
}
