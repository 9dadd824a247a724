import { describe } from "vitest";
import { linuxEspruinoMissing, rp2040Missing } from "./firmware-files.js";

function suiteUnless(reason: string | undefined) {
  return (title: string, body: () => void) => {
    if (!reason) return describe(title, body);
    // The default reporter counts skipped tests but does not name them.
    process.stderr.write(`Skipping "${title}": ${reason}.\n`);
    return describe.skip(`${title} (${reason})`, body);
  };
}

/** `describe` for tests that need Espruino's RP2040 build and the boot ROM. */
export const describeOnRp2040 = suiteUnless(rp2040Missing);
/** `describe` for tests that need Espruino's Linux build. */
export const describeOnLinuxEspruino = suiteUnless(linuxEspruinoMissing);
