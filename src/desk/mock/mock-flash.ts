import { Slot } from "../../runtime/abi.js";
import { Keeping } from "../../runtime/protocol.js";
import type { TreeRun } from "./tree-run.js";

/** Keeps a tree's stored variables at the moments at which a board would. */
export class MockFlash {
  private readonly kept: Map<number, number>;
  private nextLookMs: number = Keeping.LookEveryMs;
  private stillLooks = 0;
  private looksToWait = 0;

  /** With an earlier one, the tree gets what that had kept. */
  constructor(
    private readonly run: TreeRun,
    earlier?: MockFlash,
  ) {
    const stored = run.compiled.map.variables.filter(({ role }) => role === "stored");
    this.kept = new Map(earlier?.kept ?? stored.map(({ slot }) => [slot, run.pool[slot]]));
    for (const [slot, word] of this.kept) run.pool[slot] = word;
  }

  /** To be called after each tick, with the time that it took. */
  pass(ms: number): void {
    const { pool } = this.run;
    for (this.nextLookMs -= ms; this.nextLookMs <= 0; this.nextLookMs += Keeping.LookEveryMs) {
      this.stillLooks = pool[Slot.Left] || pool[Slot.Right] ? 0 : this.stillLooks + 1;
      if (--this.looksToWait <= 0 && this.stillLooks >= Number(Keeping.StillLooks)) this.keep();
    }
  }

  keep(): void {
    const { pool, running, compiled } = this.run;
    this.looksToWait = 0;
    for (const { role, type, slot } of compiled.map.variables) {
      if (role !== "stored" || pool[slot] === this.kept.get(slot)) continue;
      // A board cannot write a text that a leaf has made up, and goes back to the first value.
      if (type === "symbol" && pool[slot] >= compiled.map.texts.length) this.kept.delete(slot);
      else this.kept.set(slot, pool[slot]);
      if (running) this.looksToWait = Keeping.GapLooks;
    }
  }
}
