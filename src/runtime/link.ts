import type { EspruinoUtilities } from "./espruino.js";
import type { Done } from "./files.js";
import { MessageId, Op, Refusal, type Frame } from "./protocol.js";

declare const E: EspruinoUtilities;
declare const global: { $E: (crc: number, frame: Frame) => void };
declare function print(...parts: unknown[]): void;
declare function atob(base64: string): string;

/** Prints one checksummed message, and returns its JSON. */
export function send(id: number, error?: unknown, value?: unknown): string {
  return printMessage(JSON.stringify([id, error ? "" + (error as string) : 0, value]));
}

function printMessage(json: string): string {
  print("@E", E.CRC32(json), json);
  return json;
}

/** Takes requests from the console. A repeated request is answered again but not run again. */
export function openLink(handle: (op: Op, data: string, done: Done) => void): void {
  let inbox = "";
  let lastCrc: number;
  let lastReply: string;

  global.$E = function (crc, frame) {
    function done(error?: unknown, value?: unknown): void {
      lastReply = send(frame[0], error, value);
    }

    if (E.CRC32(frame.join()) !== crc) {
      send(MessageId.Garbled);
    } else if (crc === lastCrc) {
      if (lastReply) printMessage(lastReply);
    } else {
      lastCrc = crc;
      lastReply = "";
      try {
        if (frame[2] > inbox.length) throw Error(Refusal.Damaged);
        const data = inbox.substr(0, frame[2]) + atob(frame[3]);
        inbox = "";
        if (frame[1] === Op.Part) {
          inbox = data;
          done();
        } else {
          handle(frame[1], data, done);
        }
      } catch (error) {
        done(error || "failed");
      }
    }
  };
}
