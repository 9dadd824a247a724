import { portSlots } from "../../compiler/leaf-glue.js";
import { layoutOf } from "../../compiler/shape.js";
import type { Keyframe, LeafCall, RecordedFault, Tick } from "../../desk/recording/format.js";
import { ownVariables, sentOutputs, valuesAt } from "../../desk/recording/words.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import { Answer, Call, Limit, Mode, Phase, Slot, Wrote } from "../../runtime/abi.js";
import { Cause, Track } from "../../runtime/black-box/layout.js";
import { checkpointAt, DamagedLog, entryAt, inCheckpoint, wordAt } from "./entries.js";
import type { CheckpointHead } from "./entries.js";

/** The ring has only a fault's node. Whoever knows its message puts that in this one's place. */
export const UNTOLD_FAULT = "its message is no longer on the board";

const PHASES = ["start", "tick", "end"] as const;
const RESULTS = new Map<number, LeafCall["result"]>([
  [Answer.True, "success"],
  [Answer.False, "failure"],
  [Answer.Success, "success"],
  [Answer.Failure, "failure"],
  [Answer.Running, "running"],
]);

/** Turns the ring's halfwords, which come in pieces of any length, into the ticks of a recording. */
export class LogReader {
  /** Whether the run at the latest checkpoint was started with the motors off. */
  wheelsStill = false;
  /** How many of the halfwords that come next are of no use. */
  private toSkip = 0;
  private unread: number[] = [];
  /** Each track's last value. */
  private values: number[] = [];
  private finished: Tick[] = [];
  /** The tick whose entries are coming, and what is known so far of the one after. */
  private open?: Tick;
  private next: Pick<Tick, "key" | "set"> = {};
  private isInStep = false;
  private lastClock?: number;
  private fault?: RecordedFault;

  private readonly tracks: number;

  constructor(private readonly tree: Pick<BuiltTree, "compiled" | "image">) {
    this.tracks = layoutOf(tree.compiled.shape).firstFree;
  }

  /**
   * The ticks that these halfwords complete. Only what follows a tick says that it is whole, and
   * whether a fault ended it. The first halfwords must begin a checkpoint.
   */
  take(halves: readonly number[]): Tick[] {
    this.unread = this.unread.concat(halves);
    let at = 0;
    for (;;) {
      const skipped = Math.min(this.toSkip, this.unread.length - at);
      this.toSkip -= skipped;
      at += skipped;
      const length = this.readAt(at);
      if (length === undefined) break;
      at += length;
    }
    this.unread = this.unread.slice(at);
    return this.finished.splice(0);
  }

  /** Passes over up to `most` halfwords that need not be fetched, and returns how many. */
  skip(most: number): number {
    const skipped = Math.min(most, this.toSkip);
    this.toSkip -= skipped;
    return skipped;
  }

  /** The last tick, when nothing is to follow it. */
  end(): Tick[] {
    this.finish();
    return this.finished.splice(0);
  }

  /** Forgets what is half read, as halfwords have been lost. A checkpoint must come next. */
  abandon(): void {
    this.unread = [];
    this.toSkip = 0;
    this.open = this.fault = undefined;
    this.next = {};
    this.isInStep = false;
  }

  /** Returns how many halfwords it took, or nothing if there are too few. */
  private readAt(at: number): number | undefined {
    const entry = entryAt(this.unread, at);
    if (!entry) return undefined;
    if (entry.track === Number(Track.Cause)) return this.readCheckpoint(at);
    if (!this.isInStep || entry.track >= this.tracks) throw new DamagedLog();
    this.values[entry.track] = (this.values[entry.track] + entry.change) | 0;
    this.enter(entry.track);
    return entry.length;
  }

  private readCheckpoint(at: number): number | undefined {
    const head = checkpointAt(this.unread, at);
    if (!head) return undefined;
    const length = inCheckpoint(this.tracks + this.tree.image.emitted.manifest.words);
    // A tree that is in step has all that a routine checkpoint holds.
    const isNews = !this.isInStep || head.cause !== Number(Cause.Routine);
    if (isNews && at + length > this.unread.length) return undefined;

    if (head.fault && !this.fault) {
      this.fault = { message: UNTOLD_FAULT, node: head.fault > 1 ? head.fault - 2 : undefined };
      if (this.open) this.open.fault = this.fault;
    } else if (!head.fault) this.fault = undefined;
    this.finish();
    if (isNews) this.takeNews(head, at);
    this.toSkip = length;
    return 0;
  }

  private takeNews({ cause, wheelsStill }: CheckpointHead, at: number): void {
    const { compiled } = this.tree;
    const words = Array.from({ length: this.tracks + compiled.manifest.words }, (_, word) =>
      wordAt(this.unread, at + inCheckpoint(word)),
    );
    this.values = words.splice(0, this.tracks);
    const set = ownVariables(compiled).filter(({ slot }) => this.isInStep && slot === cause);
    this.next =
      set.length > 0
        ? { set: valuesAt(set, words, compiled.map.texts) }
        : { key: this.keyframe(words) };
    this.wheelsStill = wheelsStill;
    this.isInStep = true;
  }

  private enter(track: Track): void {
    const { values, open } = this;
    if (track === Track.Clock) {
      this.finish();
      this.open = { ...this.next, clock: values[track], motors: [0, 0] };
      this.next = {};
    } else if (track === Track.Call) {
      if (!open) throw new DamagedLog();
      (open.leaves ??= []).push(this.leafCall(values[track]));
    } else if (open) {
      const read = this.tree.compiled.shape.sensors.filter(({ slot }) => slot === Number(track));
      if (read.length > 0) open.read = { ...open.read, ...valuesAt(read, values) };
    }
  }

  private finish(): void {
    if (!this.open) return;
    const sent = sentOutputs(this.tree.compiled.shape);
    const words = this.values;
    this.finished.push({
      ...this.open,
      motors: [words[Slot.Left], words[Slot.Right]],
      outputs: sent.length > 0 ? valuesAt(sent, words) : undefined,
    });
    this.lastClock = this.open.clock;
    this.open = undefined;
  }

  private keyframe(words: number[]): Keyframe {
    const { compiled } = this.tree;
    const { sensors, tickMs } = compiled.shape;
    const running = words[Slot.Mode] === Number(Mode.Running);
    // A start sets the clock far back.
    const clock = words[Slot.Clock] + (running && words[Slot.Ticks] === 0 ? Limit.Age : 0);
    const missingMs = (clock - (this.lastClock ?? clock)) | 0;
    return {
      dropped: Math.max(0, Math.round(missingMs / tickMs)),
      running,
      fault: this.fault,
      clock: words[Slot.Clock],
      ticks: words[Slot.Ticks],
      ms: words[Slot.Now],
      seed: words[Slot.Seed],
      values: valuesAt([...sensors, ...ownVariables(compiled)], words, compiled.map.texts),
      ages: Object.fromEntries(
        sensors.flatMap(({ name, stale }) => (stale ? [[name, words[stale.ageSlot]]] : [])),
      ),
      words,
    };
  }

  private leafCall(call: number): LeafCall {
    const { shape, manifest, map } = this.tree.compiled;
    const use = manifest.uses[Math.floor((call - Call.FirstLeaf) / Phase.Count)];
    if (use === undefined) throw new DamagedLog();
    const [name, leaf] = [...shape.leaves][use];
    const phase = PHASES[(call - Call.FirstLeaf) % Phase.Count];
    const { outputs } = portSlots(leaf, layoutOf(shape));
    const words = this.values;
    const written = outputs.filter(({ wrote }) => words[wrote] === Number(Wrote.Value));
    const drove = phase === "tick" && leaf.drives && words[Slot.Asked] === Number(Wrote.Value);
    return {
      leaf: name,
      call: phase,
      result: phase === "tick" ? RESULTS.get(words[Track.Answer]) : undefined,
      wrote: written.length > 0 ? valuesAt(written, words, map.texts) : undefined,
      drive: drove ? [words[Slot.A], words[Slot.B]] : undefined,
    };
  }
}
