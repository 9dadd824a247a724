import { once } from "node:events";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { promisify } from "node:util";
import { UserError } from "../../base/errors.js";
import { lostConnection, type Port } from "../../link/port.js";

const TCP_PREFIX = "tcp://";
const CONNECT_MS = 4000;

/** Opens a serial device or `tcp://host:port`. */
export async function openPort(name: string, baud: number): Promise<Port> {
  return name.startsWith(TCP_PREFIX) ? openSocket(name, baud) : openSerial(name, baud);
}

async function openSocket(name: string, baud: number): Promise<Port> {
  const [, host, port] = /^\[?(.+?)\]?:(\d{1,5})\/?$/.exec(name.slice(TCP_PREFIX.length)) ?? [];
  if (!host || Number(port) < 1 || Number(port) > 0xffff) {
    throw new UserError(`\`${name}\` is not a port. Write it as tcp://host:port.`);
  }
  const socket = connect({ host, port: Number(port), noDelay: true });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_MS) });
  } catch (error) {
    socket.destroy();
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "ECONNREFUSED" ? "nothing is listening there" : "it cannot be reached";
    throw new UserError(
      `Cannot connect to ${name}: ${cause}.\nCheck the address, and that the board or its bridge is on.`,
    );
  }
  return streamPort(name, baud, socket, () => {
    socket.destroySoon();
    return Promise.resolve();
  });
}

async function openSerial(name: string, baud: number): Promise<Port> {
  const { SerialPort } = await import("serialport");
  let serial: InstanceType<typeof SerialPort>;
  try {
    serial = new SerialPort({ path: name, baudRate: baud, autoOpen: false });
    await promisify(serial.open.bind(serial))();
  } catch (error) {
    throw new UserError(explainOpenFailure(name, (error as Error).message));
  }
  return streamPort(name, baud, serial, () => new Promise((done) => serial.close(() => done())));
}

/** The `serialport` package gives only the system's words, and no code. */
export function explainOpenFailure(name: string, systemMessage: string): string {
  if (/no such (file|device)|file not found|cannot find/i.test(systemMessage)) {
    return (
      `There is no port ${name}.\n` +
      "Plug the board in with a cable that carries data, or leave out --port to have it found."
    );
  }
  // Windows says "Access denied" of a port that is in use.
  if (/busy|cannot lock|access denied/i.test(systemMessage)) {
    return (
      `${name} is busy: another program has it open.\n` +
      "Close the Espruino IDE, any serial terminal, and any other espalier command."
    );
  }
  if (/permission denied|not permitted/i.test(systemMessage)) {
    return (
      `You have no permission to open ${name}.\n` +
      "On Linux, join the group that owns it (`sudo usermod -aG dialout $USER`) and log in again."
    );
  }
  return (
    `Cannot open ${name} as a serial port (${systemMessage}).\n` +
    "Leave out --port to have the board found."
  );
}

function streamPort(name: string, baud: number, stream: Duplex, close: Port["close"]): Port {
  let received = "";
  let gone = false;
  let wake = (): void => undefined;
  stream.on("data", (data: Buffer) => {
    received += data.toString("latin1");
    wake();
  });
  for (const event of ["error", "end", "close"]) {
    stream.on(event, () => {
      gone = true;
      wake();
    });
  }
  return {
    name,
    baud,
    close,
    now: () => performance.now(),
    write: (text) => void (gone || stream.write(text, "latin1")),
    async read(ms) {
      if (!received && !gone) {
        let timer: NodeJS.Timeout | undefined;
        await new Promise<void>((resolve) => (timer = setTimeout((wake = resolve), ms)));
        clearTimeout(timer);
      }
      if (!received && gone) throw lostConnection(name);
      const text = received;
      received = "";
      return text;
    },
  };
}
