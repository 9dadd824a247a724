import type { MappedVariable } from "../../compiler/tree-map.js";
import type { Tick } from "../../desk/recording/format.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import type { Project } from "../../robot/project.js";
import { Ring } from "../../runtime/black-box/layout.js";
import { fetchPiece, type DoorName, type Fetched } from "../black-box/door.js";
import { DamagedLog } from "../black-box/entries.js";
import { LogReader } from "../black-box/reader.js";
import type { BoardClient } from "../client.js";
import { call, code } from "../scripts/call.js";
import { setLogged } from "../scripts/minified.js";
import { lend, noLongerHolds } from "./loan.js";

/** The wait between requests, once the host has caught up. */
const REST_MS = 40;
/** A monitor that has not caught up in this time leaves ticks out, so as to show the present. */
const MOST_BEHIND_MS = 3000;
/** After so many, the board may have restarted, and its positions with it. */
const LOSSES_BEFORE_REJOINING = 3;
const MOST_LOSSES = 9;
/** A board that ticks, and logs nothing for this long, cannot log its tree. */
const UNLOGGED_MS = 3000;

/** Follows the head of the black box's ring, or of a lent one. The board prints nothing but the answers to `pull`. */
export class RingLink {
  tickTookMs = 0;
  /** Whether the board has more of its log waiting. */
  isBehind = false;
  readonly reader: LogReader;
  /** Of the next halfword to fetch. */
  private position: number = Ring.Afresh;
  private door: DoorName = "$B";
  private losses = 0;
  private maySetAt = 0;
  private behindSince?: number;
  /** When the board was last asked for a checkpoint, until it has logged one. */
  private joinedAt?: number;

  constructor(
    private readonly client: BoardClient,
    private readonly project: Project,
    private readonly tree: BuiltTree,
  ) {
    this.reader = new LogReader(tree);
  }

  async pull(): Promise<Tick[]> {
    const { client, position, door } = this;
    const { tickMs } = this.tree.compiled.shape;
    if (!this.isBehind) await client.console.pause(REST_MS);
    const piece = await fetchPiece(client, position, { tickMs, asMonitor: true, door });
    if (piece) return this.take(piece);
    const losses = (this.losses + 1) % MOST_LOSSES;
    if (losses % LOSSES_BEFORE_REJOINING === 0) {
      this.rejoin();
      // A restart ends a loan, and so does a monitor that has stalled.
      if (losses > 0 && door === "$L") await this.borrow();
    }
    // Counted last, so that a loan which a stop cuts short is no step towards giving up.
    this.losses = losses;
    if (losses === 0) throw client.console.silence();
    return [];
  }

  /** For a firmware with no box, or one too small for the tree. */
  async borrow(): Promise<void> {
    await lend(this.client, this.project, this.tree);
    this.door = "$L";
    this.rejoin();
  }

  /** Has the next request leave out what is unread, and go on from a new checkpoint. */
  rejoin(): void {
    this.position = Ring.Afresh;
    this.behindSince = undefined;
  }

  async set({ slot, writes = 0 }: MappedVariable, word: number): Promise<void> {
    const { console } = this.client;
    // The log has room for one such change before each tick.
    await console.pause(this.maySetAt - console.port.now());
    await this.client.run(
      call(setLogged, code(`global.${this.door}`), code("pool"), slot, word, writes),
    );
    this.maySetAt = console.port.now() + 2 * this.tree.compiled.shape.tickMs;
  }

  private async take({ head, halves, image, tickTookMs }: Fetched): Promise<Tick[]> {
    const now = this.client.console.port.now();
    this.losses = 0;
    this.tickTookMs = tickTookMs;
    if (image !== undefined && image !== this.tree.image.id) throw noLongerHolds(this.tree);
    if (this.position === Number(Ring.Afresh)) {
      this.reader.abandon();
      [this.position, this.isBehind, this.joinedAt] = [head, false, now];
      return [];
    }
    if (halves.length > 0) this.joinedAt = undefined;
    else if (head !== this.position) this.rejoin();
    else if (now - (this.joinedAt ?? now) > UNLOGGED_MS) await this.borrowUnlessFaulty();
    if (halves.length === 0) return [];

    const ticks = this.read(halves, head);
    if (!this.isBehind) this.behindSince = undefined;
    // On a very slow line, even the checkpoint may take that long.
    else if (ticks.length > 0) this.behindSince ??= now;
    if (now - (this.behindSince ?? now) > MOST_BEHIND_MS) this.rejoin();
    return ticks;
  }

  private read(halves: readonly number[], head: number): Tick[] {
    try {
      const ticks = this.reader.take(halves);
      this.position += halves.length;
      this.position += this.reader.skip(head - this.position);
      this.isBehind = this.position < head;
      return ticks;
    } catch (error) {
      if (!(error instanceof DamagedLog)) throw error;
      this.rejoin();
      return [];
    }
  }

  /** A sensor that throws before every step also leaves nothing to log, but that is a fault. */
  private async borrowUnlessFaulty(): Promise<void> {
    if ((await this.client.status()).fault) this.rejoin();
    else await this.borrow();
  }
}
