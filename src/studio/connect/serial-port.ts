import { byteString } from "../../base/bytes.js";
import { UserError } from "../../base/errors.js";
import { lostConnection, type Port } from "../../link/port.js";

const NAME = "the serial port";
const BUFFER_BYTES = 16_384;
/** A line that is stuck never takes what is left to write. */
const LONGEST_DRAIN_MS = 500;

export function hasWebSerial(): boolean {
  return navigator.serial !== undefined;
}

/** Has the user pick a port. Gives nothing if they pick none. */
export async function choosePort(): Promise<SerialPort | undefined> {
  try {
    return await navigator.serial.requestPort();
  } catch (error) {
    if ((error as Error).name === "NotFoundError") return undefined;
    throw new UserError(
      "This browser does not let the page use serial ports.\n" +
        "Allow them in the site's settings. On a school's computer, that may be up to its administrator.",
    );
  }
}

export function areAlike(one: SerialPort, other: SerialPort): boolean {
  const [a, b] = [one.getInfo(), other.getInfo()];
  return a.usbVendorId === b.usbVendorId && a.usbProductId === b.usbProductId;
}

export async function openSerialPort(serial: SerialPort, baud: number): Promise<Port> {
  try {
    await serial.open({ baudRate: baud, bufferSize: BUFFER_BYTES });
  } catch {
    // The browser does not say which of these it is.
    throw new UserError(
      "The port is busy, or you may not open it.\n" +
        "Close the Espruino IDE, any serial terminal, and any other tab or command that is connected to it.\n" +
        "On Linux, join the group that owns it (`sudo usermod -aG dialout $USER`) and log in again.",
    );
  }
  return new OpenPort(serial, baud);
}

class OpenPort implements Port {
  readonly name = NAME;
  private readonly writer: WritableStreamDefaultWriter<Uint8Array>;
  private reader?: ReadableStreamDefaultReader<Uint8Array>;
  private readonly listening: Promise<void>;
  private received = "";
  private isGone = false;
  private wake = (): void => undefined;

  constructor(
    private readonly serial: SerialPort,
    readonly baud: number,
  ) {
    this.writer = serial.writable!.getWriter();
    this.listening = this.listen();
  }

  now(): number {
    return performance.now();
  }

  write(text: string): void {
    const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
    if (!this.isGone) this.writer.write(bytes).catch(() => this.noteGone());
  }

  async read(ms: number): Promise<string> {
    if (!this.received && !this.isGone) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await new Promise<void>((resolve) => (timer = setTimeout((this.wake = resolve), ms)));
      clearTimeout(timer);
    }
    if (!this.received && this.isGone) throw lostConnection(this.name);
    const text = this.received;
    this.received = "";
    return text;
  }

  async close(): Promise<void> {
    this.noteGone();
    const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_DRAIN_MS));
    // On a port that has gone, each of these fails.
    await Promise.allSettled([Promise.race([this.writer.close(), patience])]);
    await Promise.allSettled([this.writer.abort(), this.reader?.cancel(), this.listening]);
    this.writer.releaseLock();
    await Promise.allSettled([this.serial.close()]);
  }

  /** An overrun or a framing error ends the stream, but then the port has a new one. */
  private async listen(): Promise<void> {
    while (this.serial.readable && !this.isGone) {
      const reader = (this.reader = this.serial.readable.getReader());
      try {
        for (let got = await reader.read(); !got.done; got = await reader.read()) {
          this.received += byteString(got.value);
          this.wake();
        }
        break;
      } catch {
        // The protocol asks again for whatever was lost.
      } finally {
        reader.releaseLock();
      }
    }
    this.noteGone();
  }

  private noteGone(): void {
    this.isGone = true;
    this.wake();
  }
}
