import type { Frame } from "../../desk/scene.js";
import type { Params } from "../../desk/simulation/report.js";
import type { Simulation } from "../../desk/simulation/simulation.js";
import { Player } from "../../views/page/player.js";

/** A tab that was hidden goes on from where it was. */
const LONGEST_STEP_MS = 100;
/** A tree that is too slow to keep up plays more slowly, and leaves the page free. */
const MOST_WORK_MS = 10;
const LOOK_AHEAD_MS = 5000;

interface Change {
  readonly ms: number;
  readonly name: string;
  readonly value: Params[string];
}

export interface Listener {
  /** Whether to pause at a frame that playing has just reached. */
  pausesAt(frame: Frame, before?: Frame): boolean;
  /** The project's code has thrown, and the run ends there. */
  failed(error: Error): void;
}

/** Plays a simulation that makes each tick only when it is wanted, so that a `param` can change under it. */
export class SimulationPlayer extends Player {
  simulation: Simulation;
  private changes: Change[] = [];
  private hasFailed = false;
  /** After a rewind, the changes that the new simulation has yet to come to. */
  private ahead: Change[] = [];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly begin: () => Simulation,
    private readonly listener: Listener,
  ) {
    super(false);
    this.simulation = begin();
    this.add([this.simulation.frame()]);
    this.playing = !listener.pausesAt(this.frames[0]);
  }

  /** From the frame on show. What came after it no longer follows, and is dropped. */
  set(name: string, value: Params[string]): void {
    if (this.index < this.frames.length - 1) this.rewind();
    const change = { ms: this.ms, name, value };
    this.changes.push(change);
    this.ahead.push(change);
    this.catchUp();
    this.repaint();
  }

  override goTo(index: number): void {
    if (index === this.frames.length) this.extend();
    super.goTo(index);
  }

  override goToChange(step: 1 | -1): void {
    const pauseAt = performance.now() + 10 * MOST_WORK_MS;
    while (step > 0 && this.lastMs < this.ms + LOOK_AHEAD_MS && performance.now() < pauseAt) {
      if (!this.extend()) break;
    }
    super.goToChange(step);
  }

  private get isOver(): boolean {
    return this.hasFailed || this.simulation.isOver;
  }

  protected override get isAtEnd(): boolean {
    return super.isAtEnd && this.isOver;
  }

  protected override play(now: number): void {
    const { tickMs } = this.simulation.setting.project.shape;
    const pauseAt = performance.now() + MOST_WORK_MS;
    this.playhead += Math.min(LONGEST_STEP_MS, now - (this.lastPaint ?? now)) * this.speed;
    this.lastPaint = now;
    if (this.ahead.length > 0) this.playhead = Math.min(this.playhead, this.lastMs);
    while (this.playing && this.ms + tickMs <= this.playhead) {
      if (this.index + 1 === this.frames.length && !this.extend()) break;
      this.index++;
      this.playing = !this.listener.pausesAt(this.frames[this.index], this.frames[this.index - 1]);
      if (performance.now() > pauseAt) this.playhead = this.ms;
    }
    if (this.isAtEnd) this.playing = false;
    if (this.playing) this.repaint();
  }

  private extend(): boolean {
    if (this.isOver || this.ahead.length > 0) return false;
    return this.guarded(() => {
      this.simulation.runUntil(this.simulation.ms + 1);
      this.add([this.simulation.frame()]);
    });
  }

  /** The seed and the changes decide a run, so a new one comes to just the same place. */
  private rewind(): void {
    const { ms } = this;
    this.frames.length = this.index + 1;
    this.events = this.events.filter((event) => event.ms <= ms);
    this.changes = this.changes.filter((change) => change.ms <= ms);
    this.ahead = [...this.changes];
    this.hasFailed = false;
    this.simulation = this.begin();
  }

  /** A little at a time, as a long run made all at once would hold up the page, and Stop with it. */
  private catchUp(): void {
    clearTimeout(this.timer);
    const { simulation, ahead } = this;
    const pauseAt = performance.now() + MOST_WORK_MS;
    const isSound = this.guarded(() => {
      do {
        const [{ ms, name, value }] = ahead;
        if (simulation.ms < ms && !simulation.isOver) simulation.runUntil(simulation.ms + 1);
        else {
          simulation.set(name, value);
          ahead.shift();
        }
      } while (ahead.length > 0 && performance.now() < pauseAt);
      // Its events are in the frames already.
      if (ahead.length === 0) simulation.frame();
    });
    if (isSound && ahead.length > 0) this.timer = setTimeout(() => this.catchUp());
  }

  private guarded(work: () => void): boolean {
    try {
      work();
    } catch (error) {
      this.hasFailed = true;
      this.listener.failed(error as Error);
    }
    return !this.hasFailed;
  }
}
