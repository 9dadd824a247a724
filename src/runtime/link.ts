import type { Done } from "./board.js";
import type { EspruinoUtilities } from "./espruino.js";
import { MessageId, Op, Page, Refusal, Version, type Frame } from "./protocol.js";

declare const E: EspruinoUtilities;
declare const global: { $E?: { (crc: number, frame: Frame): void; v?: number } };
declare function print(...parts: unknown[]): void;
declare function atob(base64: string): string;

/** Prints one checksummed page of a text. A longer print would wait for the line, or for ever. */
export function send(id: number, text: string, offset?: number): void {
  text = id + " " + text.length + " " + text.substr(offset!, Page.Bytes);
  print("@E", E.CRC32(text), text);
}

/** Takes requests from the console. A repeated request is answered again but not run again. */
export function openLink(handle: (op: Op, data: string, done: Done) => void): void {
  let inbox = "";
  let reply: string;
  let lastCrc: number;

  global.$E = function (crc, frame) {
    if (E.CRC32(frame.join()) !== crc) {
      send(MessageId.Garbled, "");
    } else if (frame[1] === Op.More) {
      send(frame[0], reply, frame[2]);
    } else if (crc === lastCrc) {
      if (reply) send(frame[0], reply);
    } else {
      lastCrc = crc;
      reply = "";
      const done: Done = function (error, value) {
        send(frame[0], (reply = JSON.stringify([error ? "" + (error as string) : 0, value])));
      };
      try {
        if (frame[2] > inbox.length) throw Error(Refusal.Damaged);
        const data = inbox.substr(0, frame[2]) + atob(frame[3]);
        inbox = frame[1] === Op.Part ? data : "";
        if (frame[1] === Op.Part) done();
        else handle(frame[1], data, done);
      } catch (error) {
        done(error || "failed");
      }
    }
  };
  global.$E.v = Version.Protocol;
}

export function closeLink(): void {
  delete global.$E;
}
