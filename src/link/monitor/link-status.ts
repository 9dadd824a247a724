/** A board that says nothing for this long, or leaves a stop unconfirmed, is taken to be lost. */
export const LOST_MS = 1000;
/** A request is repeated ever more slowly, so a stop is begun anew this often. */
export const STOP_ROUND_MS = 1500;

/** How far what is shown, and what was asked, can be trusted. */
export interface LinkStatus {
  /** Ticks have stopped coming, or only those from that time have come since. */
  readonly isStale: boolean;
  /** A stop that the board has yet to confirm. One that has failed is still being tried. */
  readonly stop?: "asked" | "failed";
}

export interface Outcome {
  readonly isDone: boolean;
  readonly text: string;
}
