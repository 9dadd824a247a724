/** Something that is to happen at a time, once for each time that it is set. */
export interface Alarm {
  /** `Infinity` cancels it. */
  setAt(cycle: number): void;
}

interface Entry {
  at: number;
  readonly ring: () => void;
}

/** Virtual time since a reset, in the processor's cycles. */
export class Clock {
  now = 0;
  /** The alarms that are set, soonest first. */
  private readonly queue: Entry[] = [];

  constructor(readonly hz: number) {}

  get nextAlarm(): number {
    return this.queue.length > 0 ? this.queue[0].at : Infinity;
  }

  cyclesIn(ms: number): number {
    return (ms * this.hz) / 1000;
  }

  alarm(ring: () => void): Alarm {
    const { queue } = this;
    const entry: Entry = { at: Infinity, ring };
    return {
      setAt: (cycle) => {
        if (entry.at !== Infinity) queue.splice(queue.indexOf(entry), 1);
        entry.at = Math.max(cycle, this.now);
        if (cycle === Infinity) return;
        let place = queue.length;
        while (place > 0 && queue[place - 1].at > entry.at) place--;
        queue.splice(place, 0, entry);
      },
    };
  }

  after(ms: number, ring: () => void): void {
    this.alarm(ring).setAt(this.now + this.cyclesIn(ms));
  }

  /** Goes on to the next alarm and rings it, or to `limit` if that is sooner. */
  step(limit: number): void {
    this.now = Math.max(this.now, Math.min(limit, this.nextAlarm));
    if (this.nextAlarm > this.now) return;
    const entry = this.queue.shift()!;
    entry.at = Infinity;
    entry.ring();
  }
}
