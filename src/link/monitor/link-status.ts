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
