import type { Frame, PackedFrame, RobotState } from "../desk/scene.js";
import type { LinkStatus } from "../link/monitor/link-status.js";

/** A live view forgets its oldest frames beyond this many: ten minutes of 20 ms ticks. */
export const LIVE_FRAMES = 30_000;

export const HEARTBEAT_MS = 500;

/** What a live page is told at every change, and regularly so that it can tell a dead server. */
export interface Heartbeat extends LinkStatus {
  /** Lets the page start the robot or set a variable, once and soon. */
  readonly ticket?: string;
}

export function sameItems<Item>(a: readonly Item[], b: readonly Item[] | undefined): boolean {
  return a === b || (a.length === b?.length && a.every((item, index) => item === b[index]));
}

function isSameState(a: RobotState, b: RobotState | undefined): boolean {
  return a.text === b?.text && a.why === b.why;
}

export function packFrames(frames: readonly Frame[]): PackedFrame[] {
  return frames.map(({ statuses, values, state, ...rest }, index) => ({
    ...rest,
    statuses: sameItems(statuses, frames[index - 1]?.statuses) ? undefined : statuses,
    values: sameItems(values, frames[index - 1]?.values) ? undefined : values,
    state: isSameState(state, frames[index - 1]?.state) ? undefined : state,
  }));
}

export function unpackFrames(frames: readonly PackedFrame[]): Frame[] {
  let statuses: Frame["statuses"] = [];
  let values: Frame["values"] = [];
  let state: RobotState;
  return frames.map((frame) => {
    statuses = frame.statuses ?? statuses;
    values = frame.values ?? values;
    state = frame.state ?? state;
    return { ...frame, statuses, values, state };
  });
}
