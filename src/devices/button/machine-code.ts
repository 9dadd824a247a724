import { and, binary, block, load, not, or, shift, store, when } from "../../ir/build.js";
import type { ShiftBits } from "../../ir/types.js";
import type { MachineCode, MachineTools } from "../machine-code.js";

/** The pin has settled once it has had no edge for so long. Bounce and noise never have. */
const STEADY_MS = 16;
/** Edges that go on for so long are noise on a button that has been let go. */
const NOISE_MS = 60;

export function buttonInMachineCode(
  tools: MachineTools,
  pin: string,
  mode: string,
  downLevel: number,
): MachineCode {
  const level = tools.input(pin, mode);
  const isDown = downLevel ? level : binary(level, "^", 1);
  // It is not armed at first, as a button that is down at boot is no press.
  const [wasDown, isArmed] = [tools.word(), tools.word()];
  const [firstEdge, now] = [tools.word(), tools.word()];
  const noiseBits = Math.ceil(Math.log2(NOISE_MS * tools.countsPerMs)) as ShiftBits;
  const wasNoisy = shift(binary(load(now), "-", load(firstEdge)), ">>>", noiseBits);

  const settling = tools.timer(STEADY_MS, () =>
    // If they differ, an edge is waiting for this interrupt to end.
    when(binary(isDown, "==", load(wasDown)), [
      tools.readClock(now),
      when(and([load(wasDown), or([load(isArmed), wasNoisy])]), tools.press),
      store(isArmed, binary(load(wasDown), "^", 1)),
      store(firstEdge, 0),
    ]),
  );
  const moved = block(
    when(not(load(firstEdge)), tools.readClock(firstEdge)),
    settling.start,
    store(wasDown, isDown),
  );
  tools.onEdge([pin], moved);
  return { start: moved };
}
