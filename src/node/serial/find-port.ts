import { UserError } from "../../base/errors.js";
import { printable } from "../../base/words.js";

export interface ListedPort {
  path: string;
  vendorId?: string;
  manufacturer?: string;
}

/** Makers of Espruino boards, and of the USB bridges on them, by USB vendor id. */
const LIKELY_VENDORS = new Map([
  ["0483", "STM32"],
  ["1915", "Nordic"],
  ["2e8a", "Raspberry Pi"],
  ["0d28", "micro:bit"],
  ["303a", "Espressif"],
  ["10c4", "CP210x bridge"],
  ["1a86", "CH340 bridge"],
  ["0403", "FTDI bridge"],
]);

const vendorOf = (port: ListedPort): string | undefined =>
  LIKELY_VENDORS.get(port.vendorId?.toLowerCase() ?? "");

/** The only likely board among the ports, or an error that lists the choices. */
export function choosePort(ports: readonly ListedPort[]): string {
  const likely = ports.filter(vendorOf);
  if (likely.length === 1) return likely[0].path;
  const choices = (likely.length > 0 ? likely : ports.filter((port) => port.vendorId)).map((port) =>
    printable(`  --port ${port.path}  ${port.manufacturer ?? vendorOf(port) ?? ""}`.trimEnd()),
  );
  if (likely.length > 1) {
    throw new UserError(["Several boards are plugged in. Choose one:", ...choices].join("\n"));
  }
  const lines = ["No board found. Plug it in with a cable that carries data, or give --port."];
  if (choices.length > 0) lines.push("These USB ports do not look like a board:", ...choices);
  throw new UserError(lines.join("\n"));
}

export async function findPort(): Promise<string> {
  const { SerialPort } = await import("serialport");
  // On Linux the listing needs udevadm, which a container may lack.
  return choosePort(await SerialPort.list().catch(() => []));
}
