import { UserError } from "../../base/errors.js";
import { Silence, type BoardConsole } from "../console.js";
import { LOST_MS, STOP_ROUND_MS, type LinkStatus, type Outcome } from "./link-status.js";
import type { Monitor, Polled } from "./monitor.js";

/** On a bad line, messages may come and yet make up no tick. This is four of the longest. */
const NO_TICK_MS = 2000;

export interface Listener {
  status(status: LinkStatus): void;
  say(text: string): void;
}

type Settle = (outcome: Outcome) => void;

class GivenUp extends Error {}

/** Shares a monitor's line between watching and commands, so that no stop waits or is lost. */
export class Commander {
  status: LinkStatus = { isStale: false };
  private readonly console: BoardConsole;
  private readonly orders: { command: string; settle: Settle }[] = [];
  private readonly awaitingStop: Settle[] = [];
  private stopAskedAt = 0;
  private isObeying = false;
  private awaitsTickSince: number;

  constructor(
    private readonly monitor: Monitor,
    private readonly listener: Listener,
  ) {
    this.console = monitor.client.console;
    this.awaitsTickSince = this.now;
  }

  get isIdle(): boolean {
    return this.orders.length === 0 && !this.status.stop;
  }

  get owesStop(): boolean {
    return this.status.stop !== undefined || this.orders.some(({ command }) => command === "stop");
  }

  /** How long a stop has gone unconfirmed. */
  get stopOwedMs(): number {
    return this.status.stop ? this.now - this.stopAskedAt : 0;
  }

  /** Stops the robot ahead of everything else, and drops the commands that were waiting. */
  stop(): Promise<Outcome> {
    this.dropOrders("a stop came after it");
    return new Promise((settle) => this.oweStop(settle));
  }

  /** Has `start`, `stop`, `store` or `name = value` carried out in its turn. */
  order(command: string): Promise<Outcome> {
    return new Promise((settle) => this.orders.push({ command, settle }));
  }

  /** Does what is most pressing. With nothing to do it asks for ticks, and may throw `Silence`. */
  async step(): Promise<Polled | undefined> {
    this.review();
    if (this.status.stop) await this.tryToStop();
    else if (this.orders.length > 0) await this.obeyNext();
    else return this.poll();
    this.awaitsTickSince = this.now;
    return undefined;
  }

  private get now(): number {
    return this.console.port.now();
  }

  private get isSilent(): boolean {
    return this.now - this.console.heardAt > LOST_MS;
  }

  private async poll(): Promise<Polled | undefined> {
    const polled = await this.attempt(
      () => this.monitor.poll(),
      // A poll that lends a ring takes seconds on a slow line.
      () => this.owesStop,
    );
    if (!polled?.frames.length) return polled;
    this.awaitsTickSince = this.now;
    // What was logged during a silence comes first, and is old. A gap follows it if the log filled.
    const isRecent = !this.monitor.isBehind || polled.ticks.some(({ key }) => key?.dropped);
    if (isRecent) this.update({ isStale: false });
    return polled;
  }

  private async tryToStop(): Promise<void> {
    const end = this.now + STOP_ROUND_MS;
    const text = await this.command("stop", () => this.now > end);
    if (text === undefined) return;
    this.update({ stop: undefined });
    this.listener.say(text);
    for (const settle of this.awaitingStop.splice(0)) settle({ isDone: true, text });
  }

  private async obeyNext(): Promise<void> {
    const { command, settle } = this.orders.shift()!;
    if (command === "stop") return this.oweStop(settle);
    const isAssignment = command !== "start" && command !== "store";
    const objection = isAssignment && this.monitor.objectionTo(command);
    if (objection) return this.report(settle, false, objection);
    this.isObeying = true;
    let text: string | undefined;
    try {
      text = await this.command(command, () => this.status.stop !== undefined);
    } catch (error) {
      // A full Storage is no reason to leave a robot that may be moving.
      if (command !== "store" || !(error instanceof UserError)) throw error;
      return this.report(settle, false, error.message);
    } finally {
      this.isObeying = false;
    }
    this.report(settle, text !== undefined, text ?? `The board did not confirm \`${command}\`.`);
    // The start may still be on its way, and must not set the robot going when nobody expects it.
    if (command === "start" && text === undefined) void this.stop();
  }

  private oweStop(settle: Settle): void {
    this.awaitingStop.push(settle);
    if (this.status.stop) return;
    this.stopAskedAt = this.now;
    this.update({ stop: "asked" });
  }

  /** What came of a command, if the board answered. */
  private command(command: string, mustYield: () => boolean): Promise<string | undefined> {
    return this.attempt(() => this.monitor.obey(command), mustYield).catch((error: unknown) => {
      if (error instanceof Silence) return undefined;
      throw error;
    });
  }

  /** Gives nothing if the work had to yield. */
  private async attempt<Result>(
    work: () => Promise<Result>,
    mustYield: () => boolean,
  ): Promise<Result | undefined> {
    this.console.whileWaiting = () => {
      this.review();
      if (mustYield()) throw new GivenUp();
    };
    try {
      return await work();
    } catch (error) {
      if (error instanceof GivenUp) return undefined;
      throw error;
    } finally {
      this.console.whileWaiting = undefined;
    }
  }

  /** Notices what the passing of time has brought. */
  private review(): void {
    if (this.now - this.awaitsTickSince > NO_TICK_MS) this.update({ isStale: true });
    if (this.isSilent) {
      this.update({ isStale: true });
      // A start may be writing to flash, which is worth waiting for unless a stop is waiting too.
      if (!this.isObeying || this.owesStop) this.dropOrders("the board does not answer");
    }
    if (this.stopOwedMs > LOST_MS) {
      this.update({ stop: "failed" });
      this.dropOrders("a stop has failed");
      const text = "The board has not confirmed the stop.";
      for (const settle of this.awaitingStop.splice(0)) settle({ isDone: false, text });
    }
  }

  private dropOrders(cause: string): void {
    for (const { command, settle } of this.orders.splice(0)) {
      if (command === "stop") this.oweStop(settle);
      else this.report(settle, false, `Dropped \`${command}\`: ${cause}.`);
    }
  }

  private report(settle: Settle, isDone: boolean, text: string): void {
    this.listener.say(text);
    settle({ isDone, text });
  }

  private update(change: Partial<LinkStatus>): void {
    const { isStale, stop } = this.status;
    this.status = { ...this.status, ...change };
    if (this.status.isStale !== isStale || this.status.stop !== stop) {
      this.listener.status(this.status);
    }
  }
}
