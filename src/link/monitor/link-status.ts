/** How far what is shown, and what was asked, can be trusted. */
export interface LinkStatus {
  /** The board has fallen silent since the last tick that was seen. */
  readonly isStale: boolean;
  /** A stop that the board has yet to confirm. One that has failed is still being tried. */
  readonly stop?: "asked" | "failed";
}

export interface Outcome {
  readonly isDone: boolean;
  readonly text: string;
}
