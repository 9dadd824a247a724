/** The computer at the other end of the console's cable. */
export class Host {
  plugged = true;
  open = false;
  /** Written, and not yet on the wire. */
  outgoing: number[] = [];
  /** Arrived, and not yet read. */
  received = "";
  /** Takes what arrives, in place of `received`. */
  onData?: (data: Buffer) => void;
  /** Bytes that were put on the wire, and that the chip missed. */
  bytesLost = 0;
  /** Goes up whenever the port vanishes from under its user. */
  disconnections = 0;
  /** What has arrived since the port was stalled. */
  private held?: number[];

  get stalled(): boolean {
    return this.held !== undefined;
  }

  set stalled(stalled: boolean) {
    const { held = [] } = this;
    this.held = stalled ? held : undefined;
    if (!stalled) this.receive(held);
  }

  receive(bytes: Uint8Array | number[]): void {
    if (!this.open || bytes.length === 0) return;
    if (this.held) this.held.push(...bytes);
    else if (this.onData) this.onData(Buffer.from(bytes));
    else this.received += Buffer.from(bytes).toString("latin1");
  }

  disconnect(): void {
    this.open = false;
    this.outgoing = [];
    this.held = undefined;
    this.disconnections++;
  }
}
