import type { EspruinoUtilities, Storage } from "../espruino.js";
import { FileName } from "../protocol.js";

declare const E: EspruinoUtilities;
declare function require(module: "Storage"): Storage;
declare function setTimeout(code: string, ms: number): void;

/** Runs the firmware if it is whole. From a timer it starts with the stack all but empty, and alike at power-up and under `flash`. */
export function startFirmware(crc: number): void {
  const code = require("Storage").read(FileName.Firmware) || "";
  if (E.CRC32(code) === crc) setTimeout(code, 0);
}
