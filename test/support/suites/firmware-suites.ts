import { describe, test } from "vitest";
import {
  linuxEspruinoMissing,
  releasedMissing,
  rp2040Missing,
  type Release,
  type ReleasedBoard,
} from "../firmware-files.js";

/** With ESPALIER_REQUIRE_FIRMWARE=1, a suite that cannot run fails where it would be skipped. */
function suiteUnless(whyNot: () => string | undefined) {
  return (title: string, body: () => void) => {
    const reason = whyNot();
    if (!reason) return describe(title, body);
    if (process.env.ESPALIER_REQUIRE_FIRMWARE === "1") {
      return describe(title, () => {
        test("has what it needs", () => {
          throw new Error(`ESPALIER_REQUIRE_FIRMWARE is set, but ${reason}.`);
        });
      });
    }
    // The default reporter counts skipped tests but does not name them.
    process.stderr.write(`Skipping "${title}": ${reason}.\n`);
    return describe.skip(`${title} (${reason})`, body);
  };
}

/** `describe` for tests that need Espruino's RP2040 build and the boot ROM. */
export const describeOnRp2040 = suiteUnless(() => rp2040Missing);
/** `describe` for tests that need Espruino's Linux build. */
export const describeOnLinuxEspruino = suiteUnless(() => linuxEspruinoMissing);

/** Gives a `describe` for tests that need a release of Espruino for a board, and Unicorn. */
export function describeOnRelease(board: ReleasedBoard, release: Release) {
  return suiteUnless(() => releasedMissing(board, release));
}

export const describeOnPico = describeOnRelease("pico", "2v29");
export const describeOnMicrobit = describeOnRelease("microbit2", "2v29");
