import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { whyNoAddon } from "./boards/cortex-m/addon.js";

const folder = process.env.ESPALIER_FIRMWARE_DIR || join(homedir(), ".cache", "espalier");

function find(...names: string[]): string | undefined {
  return names.map((name) => join(folder, name)).find((file) => existsSync(file));
}

function needs(...names: string[]): string | undefined {
  return find(...names) ? undefined : `there is no ${names.join(" or ")} in ${folder}`;
}

/** Why the emulated RP2040 cannot run here, if it cannot. */
export const rp2040Missing = needs("rp2040.bin", "rp2040.uf2") ?? needs("bootrom.bin");
/** Why Espruino's Linux build cannot run here, if it cannot. */
export const linuxEspruinoMissing = needs("espruino");

export const linuxEspruinoFile = join(folder, "espruino");

/** The newest release of Espruino, and the oldest that Espalier supports. */
export const RELEASES = ["2v29", "2v25"] as const;
export type Release = (typeof RELEASES)[number];
export type ReleasedBoard = "pico" | "microbit2";

function releasedFile(board: ReleasedBoard, release: Release): string {
  return release === RELEASES[0] ? `${board}.bin` : `${board}-${release}.bin`;
}

/** Why a board with a released Espruino cannot be emulated here, if it cannot. */
export function releasedMissing(board: ReleasedBoard, release: Release): string | undefined {
  return needs(releasedFile(board, release)) ?? whyNoAddon();
}

export function readReleasedFirmware(
  board: ReleasedBoard,
  release: Release = RELEASES[0],
): Uint8Array {
  return readFileSync(join(folder, releasedFile(board, release)));
}

export function readBootRom(): Uint8Array {
  return readFileSync(join(folder, "bootrom.bin"));
}

export function readRp2040Firmware(): Uint8Array {
  const file = find("rp2040.bin", "rp2040.uf2");
  if (!file) throw new Error(rp2040Missing);
  return file.endsWith(".uf2") ? unpackUf2(readFileSync(file)) : readFileSync(file);
}

const UF2 = { blockSize: 512, magic: 0x0a324655, address: 12, length: 16, data: 32 };
const FLASH_ADDRESS = 0x10000000;

export function unpackUf2(file: Buffer): Uint8Array {
  const blocks = [];
  for (let at = 0; at < file.length; at += UF2.blockSize) {
    if (file.readUInt32LE(at) !== UF2.magic) throw new Error(`No UF2 block at byte ${at}`);
    const start = at + UF2.data;
    blocks.push({
      offset: file.readUInt32LE(at + UF2.address) - FLASH_ADDRESS,
      data: file.subarray(start, start + file.readUInt32LE(at + UF2.length)),
    });
  }
  const size = Math.max(...blocks.map(({ offset, data }) => offset + data.length));
  const image = new Uint8Array(size).fill(0xff);
  for (const { offset, data } of blocks) image.set(data, offset);
  return image;
}
