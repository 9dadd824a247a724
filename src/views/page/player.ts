import { LIVE_FRAMES, sameItems } from "../pack.js";
import type { Frame, RunEvent } from "../../desk/scene.js";

export interface TimedEvent extends RunEvent {
  readonly ms: number;
}

/** Part of the page, which shows the frame that the player is at. */
export interface View {
  readonly element: HTMLElement;
  show(frame: Frame): void;
}

/** The frames of a run, and our place among them. */
export class Player {
  frames: Frame[] = [];
  /** Replaced, not changed, so a view can tell whether there is anything new. */
  events: readonly TimedEvent[] = [];
  index = 0;
  speed = 1;
  /** In a live run, playing means staying at the newest frame. */
  playing: boolean;
  views: readonly View[] = [];
  protected playhead = 0;
  protected lastPaint: number | undefined;
  private isPaintDue = false;

  constructor(readonly isLive: boolean) {
    this.playing = isLive;
  }

  get ms(): number {
    return this.frames[this.index]?.ms ?? 0;
  }

  get firstMs(): number {
    return this.frames[0]?.ms ?? 0;
  }

  get lastMs(): number {
    return this.frames.at(-1)?.ms ?? 0;
  }

  add(frames: readonly Frame[]): void {
    for (const frame of frames) this.frames.push(frame);
    const events = frames.flatMap(({ ms, events = [] }) => events.map((it) => ({ ...it, ms })));
    if (events.length > 0) this.events = this.events.concat(events);
    const excess = this.isLive ? this.frames.length - LIVE_FRAMES : 0;
    if (excess > 0) {
      this.frames.splice(0, excess);
      this.index = Math.max(0, this.index - excess);
      if (this.events[0]?.ms < this.firstMs) {
        this.events = this.events.filter(({ ms }) => ms >= this.firstMs);
      }
    }
    this.repaint();
  }

  /** The last frame at or before a time, or else the first. */
  indexAt(ms: number): number {
    let low = 0;
    let high = this.frames.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.frames[middle].ms <= ms) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  framesBetween(fromMs: number, toMs: number): Frame[] {
    return this.frames.slice(this.indexAt(fromMs), this.indexAt(toMs) + 1);
  }

  goTo(index: number): void {
    this.index = Math.max(0, Math.min(this.frames.length - 1, index));
    this.playing = false;
    this.repaint();
  }

  goToTime(ms: number): void {
    this.goTo(this.indexAt(ms));
  }

  /** Goes to the next or last frame in which something else is running, or something happened. */
  goToChange(step: 1 | -1): void {
    const running = (index: number): boolean[] =>
      this.frames[index].statuses.map((status) => status === "running");
    const isChange = (index: number): boolean =>
      Boolean(this.frames[index].events?.length) || !sameItems(running(index), running(index - 1));
    let index = this.index + step;
    while (index > 0 && index < this.frames.length && !isChange(index)) index += step;
    this.goTo(index);
  }

  togglePlaying(): void {
    this.playing = !this.playing;
    if (this.playing && this.isAtEnd) this.index = 0;
    this.playhead = this.ms;
    this.lastPaint = undefined;
    this.repaint();
  }

  repaint(): void {
    if (this.isPaintDue) return;
    this.isPaintDue = true;
    requestAnimationFrame((now) => {
      this.isPaintDue = false;
      if (this.frames.length === 0) return;
      if (this.playing) this.play(now);
      for (const view of this.views) view.show(this.frames[this.index]);
    });
  }

  protected get isAtEnd(): boolean {
    return this.index === this.frames.length - 1;
  }

  protected play(now: number): void {
    if (this.isLive) {
      this.index = this.frames.length - 1;
      return;
    }
    this.playhead += (now - (this.lastPaint ?? now)) * this.speed;
    this.lastPaint = now;
    this.index = this.indexAt(this.playhead);
    this.playing = this.playhead < this.lastMs;
    if (this.playing) this.repaint();
  }
}
