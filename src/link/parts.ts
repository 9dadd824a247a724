import type { Message } from "./console.js";

export type Progress = (sent: number, total: number) => void;

/** With its framing this makes a line of 256 bytes, which every board's input queue holds. */
const LARGEST_PART = 153;
export const SMALLEST_PART = 12;
const ATTEMPTS_BEFORE_SHRINKING = 2;

export interface PartSender {
  /** The board's reply, or nothing if the attempts run out. */
  send(offset: number, part: string, attempts?: number): Promise<Message | undefined>;
  /** Throws unless the reply says that the part was taken. */
  confirm(reply: Message | undefined): Promise<unknown>;
  onProgress?: Progress;
}

/**
 * Sends data in acknowledged parts, smaller ones when the board drops them, until no more than
 * `leave` bytes remain. Returns how many it sent.
 */
export async function sendInParts(
  data: string,
  leave: number,
  sender: PartSender,
): Promise<number> {
  let size = LARGEST_PART;
  let sent = 0;
  while (data.length - sent > leave) {
    const part = data.slice(sent, sent + size);
    const attempts = size > SMALLEST_PART ? ATTEMPTS_BEFORE_SHRINKING : undefined;
    const reply = await sender.send(sent, part, attempts);
    if (reply || size === SMALLEST_PART) {
      await sender.confirm(reply);
      sent += part.length;
      sender.onProgress?.(sent, data.length);
    } else {
      size = Math.max(SMALLEST_PART, size >> 1);
    }
  }
  return sent;
}
