import { UserError } from "../../base/errors.js";
import type { Board } from "../../chips/board.js";
import type { MappedVariable } from "../../compiler/tree-map.js";
import type { Tick } from "../../desk/recording/format.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { refuseExcess } from "../../robot/fit.js";
import type { BoardClient } from "../client.js";
import { TapReader } from "./tap-reader.js";
import { TAP, tapSource, tapVariables, type TapReply } from "./tap.js";

/** The wait between requests, once the host has caught up. */
const REST_MS = 40;
const REPLY_WAIT_MS = 300;
/** The bits of a request and its reply. */
const EXCHANGE_BITS = 1500;
const LOSSES_BEFORE_REATTACHING = 3;
const MOST_LOSSES = 9;

/** The host's end of the tap. The board prints nothing but the answers to `pull`. */
export class TapLink {
  /** How long the last tick took on the board, with the tap's own work in its leaf calls. */
  tickMicros = 0;
  /** Whether the board has more of its log waiting. */
  isBehind = false;
  private readonly reader: TapReader;
  /** The number of the piece that must come next. At 0, the host asks for a new log. */
  private nextPiece = 0;
  private losses = 0;

  constructor(
    private readonly client: BoardClient,
    private readonly board: Board,
    private readonly tree: BuiltTree,
    /** Called when the tap has gone, as it does if the board restarts. */
    private readonly onTapLost: () => void,
  ) {
    this.reader = new TapReader(tree.compiled);
  }

  async attach(): Promise<void> {
    if ((await this.client.status()).image !== this.tree.image.id) {
      throw new UserError(`The board no longer holds ${this.tree.file}. Start the monitor again.`);
    }
    await this.detach();
    const needed = tapVariables(this.tree.compiled, this.board) * this.board.variableBytes;
    const available = (await this.client.info()).freeMemoryBytes;
    const cure = "Make the tree smaller, or lower `pools` in the config";
    refuseExcess([{ what: "bytes of free memory", needed, available, cure }], "The monitor");
    await this.client.run(tapSource(this.tree.compiled, this.board));
  }

  async pull(): Promise<Tick[]> {
    const { console } = this.client;
    if (!this.isBehind) await console.pause(REST_MS);
    console.send(`global.${TAP}&&${TAP}(${this.nextPiece === 0 ? 1 : ""})`);
    const waitMs = REPLY_WAIT_MS + (1000 * EXCHANGE_BITS) / console.port.baud;
    const replies = (await this.client.events(waitMs)) as TapReply[];
    if (replies.length === 0) await this.recover();
    return replies.flatMap((reply) => this.take(reply));
  }

  /** Has the next request throw away the log, and begin a new one. */
  askForKeyframe(): void {
    this.nextPiece = 0;
  }

  private take([count, piece, more, tickMicros]: TapReply): Tick[] {
    this.losses = 0;
    if (count === 0) {
      this.reader.abandon();
    } else if (count !== this.nextPiece) {
      if (count !== this.nextPiece - 1) this.askForKeyframe();
      return [];
    }
    this.nextPiece = count + 1;
    this.isBehind = more;
    this.tickMicros = tickMicros;
    return this.reader.take(piece, more);
  }

  /** A lost request costs nothing, and a lost reply shows in the count. Or the tap has gone. */
  private async recover(): Promise<void> {
    this.losses = (this.losses + 1) % MOST_LOSSES;
    if (this.losses === 0) throw this.client.console.silence();
    if (this.losses % LOSSES_BEFORE_REATTACHING > 0) return;
    this.onTapLost();
    await this.attach();
    this.askForKeyframe();
  }

  async set({ slot, writes }: MappedVariable, word: number): Promise<void> {
    const count = writes === undefined ? "" : `pool[${writes}]++;`;
    const note = `if(global.${TAP})${TAP}.note(${slot})`;
    await this.client.run(`pool[${slot}]=${word};${count}${note}`);
  }

  async detach(): Promise<void> {
    await this.client.run(`if(global.${TAP})${TAP}.off()`);
  }
}
