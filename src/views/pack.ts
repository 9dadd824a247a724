import type { Frame, PackedFrame } from "../desk/scene.js";

/** A live view forgets its oldest frames beyond this many: ten minutes of 20 ms ticks. */
export const LIVE_FRAMES = 30_000;

export function sameItems<Item>(a: readonly Item[], b: readonly Item[] | undefined): boolean {
  return a === b || (a.length === b?.length && a.every((item, index) => item === b[index]));
}

export function packFrames(frames: readonly Frame[]): PackedFrame[] {
  return frames.map(({ statuses, values, ...rest }, index) => ({
    ...rest,
    statuses: sameItems(statuses, frames[index - 1]?.statuses) ? undefined : statuses,
    values: sameItems(values, frames[index - 1]?.values) ? undefined : values,
  }));
}

export function unpackFrames(frames: readonly PackedFrame[]): Frame[] {
  let statuses: Frame["statuses"] = [];
  let values: Frame["values"] = [];
  return frames.map((frame) => {
    statuses = frame.statuses ?? statuses;
    values = frame.values ?? values;
    return { ...frame, statuses, values };
  });
}
