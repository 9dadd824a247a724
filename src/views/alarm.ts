import type { LinkStatus } from "../link/monitor/link-status.js";

export const STOP_FAILED = "STOP FAILED: the robot may still be driving.";
export const STOP_BY_HAND = "Press its button, or switch it off.";

/** What the terminal and the page must show for as long as it is true: a headline, and advice. */
export function alarmOf({ isStale, stop }: LinkStatus): string[] {
  if (stop === "failed") return [STOP_FAILED, `${STOP_BY_HAND} The stop is still being tried.`];
  if (!isStale) return [];
  return ["NO ANSWER from the robot: all that is shown is stale.", "It may be driving."];
}
