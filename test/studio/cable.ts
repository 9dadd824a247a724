import { Duplex } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";
import type { EmulatedBoard } from "../support/boards/index.js";
import { attendBoard } from "../support/serve.js";

/** Takes the place of `navigator.serial`, with the streams, locks and errors that its standard gives it. */
const WEB_SERIAL = `
  const failure = (name) => new DOMException("The test's cable says so.", name);
  // An element's events bubble to its parent, as a port's do to navigator.serial.
  const serial = document.createElement("div");
  const port = serial.appendChild(document.createElement("div"));
  let isOpen = false;
  let isLost = false;
  let readable = null;
  let writable = null;
  const source = {
    async pull(controller) {
      const bytes = await cable("read");
      if (typeof bytes !== "string") return controller.enqueue(Uint8Array.from(bytes));
      isLost = bytes === "NetworkError";
      readable = null;
      controller.error(failure(bytes));
    },
    cancel: () => void (readable = null),
  };
  // A page that is going can call the test no more, so the next page hands on what it wrote.
  let isLeaving = false;
  addEventListener("pagehide", () => (isLeaving = true));
  if (sessionStorage.lastWords) void cable("write", JSON.parse(sessionStorage.lastWords));
  delete sessionStorage.lastWords;
  const sink = {
    // As in a browser, a write is over once its bytes are in a buffer.
    write(bytes) {
      if (isLost) throw failure("NetworkError");
      if (isLeaving) sessionStorage.lastWords = JSON.stringify([...bytes]);
      else void cable("write", [...bytes]);
    },
  };
  Object.defineProperties(port, {
    readable: { get: () => (isOpen && !isLost ? (readable ??= new ReadableStream(source)) : null) },
    writable: { get: () => (isOpen && !isLost ? (writable ??= new WritableStream(sink)) : null) },
  });
  port.getInfo = () => ({ usbVendorId: 1, usbProductId: 2 });
  port.open = async ({ baudRate }) => {
    if (isOpen) throw failure("InvalidStateError");
    if (!(await cable("open", baudRate))) throw failure("NetworkError");
    [isOpen, isLost] = [true, false];
  };
  port.close = async () => {
    if (readable?.locked || writable?.locked) throw new TypeError("A stream is locked.");
    [isOpen, readable, writable] = [false, null, null];
    await cable("close");
  };
  serial.requestPort = async () => {
    const refusal = navigator.userActivation.isActive ? await cable("choose") : "SecurityError";
    if (refusal) throw failure(refusal);
    return port;
  };
  serial.announce = () => port.dispatchEvent(new Event("connect", { bubbles: true }));
  Object.defineProperty(Navigator.prototype, "serial", { get: () => serial });`;

/** In the board's time, by which a long line has been answered at 9600 baud. */
const REPEAT_AFTER_MS = 800;

/** Joins a page's Web Serial to an emulated board, whose time passes while the port is open. */
export class Cable {
  /** All that the page has written. */
  sent = "";
  readonly bauds: number[] = [];
  /** The error that the browser's chooser ends in, if it does. */
  refusal?: "NotFoundError" | "SecurityError";
  isBusy = false;
  /** A stalled cable delivers everything once it is sound again. */
  isStalled = false;
  private stream?: Duplex;
  private attending: Promise<void> = Promise.resolve();
  private toPage: number[] = [];
  private toBoard: number[] = [];
  private last = { text: "", ms: 0 };
  private readError?: string;
  private awaited?: { pattern: RegExp; from: number; reach(): void };

  private constructor(
    private readonly page: Page,
    private readonly board: EmulatedBoard,
  ) {}

  static async between(page: Page, board: EmulatedBoard): Promise<Cable> {
    const cable = new Cable(page, board);
    await page.exposeFunction("cable", (what: string, given) => cable[what](given));
    await page.addInitScript(`if (location.host) {${WEB_SERIAL}}`);
    onTestFinished(() => cable.close());
    return cable;
  }

  get isOpen(): boolean {
    return this.stream !== undefined;
  }

  /** Resolves as the page writes this from now on, having done `act` before the board can get it. */
  atWriting(pattern: RegExp, act = (): unknown => undefined): Promise<void> {
    return new Promise((resolve) => {
      const reach = () => resolve(void act());
      this.awaited = { pattern, from: this.sent.length, reach };
    });
  }

  /** The board is left on its battery. */
  pullOut(): void {
    this.board.unplug();
    this.stream = undefined;
  }

  async plugIn(): Promise<void> {
    await this.attending;
    this.board.plugIn().run(200);
    await this.page.evaluate("navigator.serial.announce()");
  }

  /** One of the errors after which a port goes on. */
  overrun(): void {
    this.readError = "BufferOverrunError";
  }

  async close(): Promise<void> {
    this.stream?.push(null);
    this.stream?.resume();
    this.stream = undefined;
    await this.attending;
  }

  protected choose() {
    return this.refusal;
  }

  protected async open(baud: number): Promise<boolean> {
    await this.close();
    if (this.isBusy || !this.board.plugged) return false;
    this.bauds.push(baud);
    [this.toPage, this.toBoard] = [[], []];
    const stream = (this.stream = new Duplex({
      read() {},
      write: (data, _, done) => done(void this.toPage.push(...data)),
    }));
    this.attending = attendBoard(this.board, stream).finally(() => {
      if (this.stream === stream) this.stream = undefined;
    });
    return true;
  }

  protected write(bytes: number[]): void {
    const text = String.fromCharCode(...bytes);
    this.sent += text;
    const { awaited } = this;
    if (awaited?.pattern.test(this.sent.slice(awaited.from))) {
      this.awaited = undefined;
      awaited.reach();
    }
    if (!this.isTooSoon(text)) this.toBoard.push(...bytes);
    this.deliver();
  }

  protected async read(): Promise<number[] | string> {
    const { stream } = this;
    while (stream && stream === this.stream) {
      await setTimeout(3);
      this.deliver();
      const error = this.readError;
      this.readError = undefined;
      if (error) return error;
      const isWhole = this.toPage.includes(10) || this.toPage.length > 64;
      if (isWhole && !this.isStalled && stream === this.stream) return this.toPage.splice(0);
    }
    return "NetworkError";
  }

  /** On a busy computer the board's time falls behind the page's, whose repeats would then choke the line. */
  private isTooSoon(text: string): boolean {
    const isRepeat = text === this.last.text && /\$[EQ]/.test(text);
    if (isRepeat && this.board.ms < this.last.ms + REPEAT_AFTER_MS) return true;
    this.last = { text, ms: this.board.ms };
    return false;
  }

  private deliver(): void {
    if (!this.isStalled && this.toBoard.length > 0)
      this.stream?.push(Buffer.from(this.toBoard.splice(0)));
  }
}
