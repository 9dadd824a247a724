import type { EspruinoProcess, EspruinoUtilities } from "../espruino.js";
import { MessageId } from "../protocol.js";

declare const E: EspruinoUtilities;
declare const global: { $E?: { v: number } };
declare const process: EspruinoProcess;
declare function print(...values: unknown[]): void;

/** Says who is there. It does so twice over, as an old Espruino may have no CRC. */
export function identify(id: number): void {
  const facts = [id, process.env.BOARD, process.version, global.$E && global.$E.v].join();
  print("@I", facts, facts);
}

/** Evaluates an expression that came whole, and prints a message as the firmware would. */
export function evaluate(id: number, crc: number, text: string): void {
  let reply;
  if (E.CRC32(id + text) !== crc) id = MessageId.Garbled;
  else {
    try {
      reply = [0, eval(text)];
    } catch (error) {
      reply = ["" + error];
    }
  }
  text = id ? JSON.stringify(reply) : "";
  text = id + " " + text.length + " " + text;
  print("@E", E.CRC32(text), text);
}
