import type { Port } from "../../../link/port.js";

const LONGEST_READ_MS = 50;

/** Ends work that has had to give up the line. It is no `UserError`, so nothing takes it for the board's doing. */
export class CutShort extends Error {}

/** A port that can be taken from whatever is using it, however deep that is in a request. */
export class Line implements Port {
  readonly name: string;
  readonly baud: number;
  /** When anything last came. */
  heardAt: number;
  isLost = false;
  /** Asked at each write, and often during a read. */
  mustYield = (): boolean => false;
  /** It outlasts work that is cut short, so that nothing which arrives is dropped. */
  private reading?: Promise<string>;
  private wake = (): void => undefined;

  constructor(private readonly port: Port) {
    this.name = port.name;
    this.baud = port.baud;
    this.heardAt = port.now();
  }

  now(): number {
    return this.port.now();
  }

  write(text: string): void {
    this.giveWay();
    this.port.write(text);
  }

  async read(ms: number): Promise<string> {
    this.giveWay();
    this.reading ??= this.port.read(Math.min(ms, LONGEST_READ_MS));
    const woken = new Promise<void>((resolve) => (this.wake = resolve));
    const text = await Promise.race([this.reading, woken]).catch((error: unknown) => {
      this.isLost = true;
      throw error;
    });
    if (text !== undefined) this.reading = undefined;
    if (text) this.heardAt = this.now();
    if (text === undefined) this.giveWay();
    return text ?? "";
  }

  /** Has `mustYield` asked now. It waits for no timer, as a tab that is hidden or closing gets few or none. */
  prompt(): void {
    this.wake();
  }

  close(): Promise<void> {
    this.reading?.catch(() => "nobody is waiting for it");
    return this.port.close();
  }

  private giveWay(): void {
    if (this.mustYield()) throw new CutShort();
  }
}
