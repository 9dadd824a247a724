import crc from "crc-32";
import { utf8 } from "./bytes.js";

/** The CRC-32 of a string in which one character is one byte, as a board's `E.CRC32` gives it. */
export function checksum(bytes: string): number {
  return crc.bstr(bytes) >>> 0;
}

/** The CRC-32 of any text, taken as UTF-8. */
export function textChecksum(text: string): number {
  return crc.buf(utf8(text)) >>> 0;
}
