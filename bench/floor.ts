import { ensure, noted, type Measure } from "./measure.js";
import { bareBoard } from "./robots.js";
import { wakingsIn } from "./wakings.js";

const STRETCH_MS = 2000;

/** Called by its address, as the firmware's tick is. The two bytes are `bx lr`. */
const emptyInterval = (ms: number): string => `
  global.code = E.toFlatString(0x70, 0x47);
  setInterval(E.nativeCall(E.getAddressOf(code, true) + 1, "void()"), ${ms});`;

/** What Espruino itself takes to call machine code from a timer, on a board with nothing else. */
export async function* floors(): AsyncGenerator<Measure> {
  for (const ms of [1, 10, 20]) {
    const wakings = wakingsIn(await bareBoard(emptyInterval(ms)), STRETCH_MS);
    ensure(Math.abs(wakings.length - STRETCH_MS / ms) <= 1, `one waking every ${ms} ms`);
    const cycles = wakings.reduce((sum, { cycles }) => sum + cycles, 0) / wakings.length;
    yield noted(`Floor: an empty machine-code setInterval of ${ms} ms (cycles)`, cycles);
  }
}
