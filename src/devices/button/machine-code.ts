import { binary, block, load, store, when } from "../../ir/build.js";
import type { MachineCode, MachineTools } from "../machine-code.js";

/** The pin has settled once it has had no edge for so long. Bounce and noise never have. */
const STEADY_MS = 16;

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

  const settling = tools.timer(STEADY_MS, () =>
    // If they differ, an edge is waiting for this interrupt to end.
    when(binary(isDown, "==", load(wasDown)), [
      when(binary(load(wasDown), "&", load(isArmed)), tools.press),
      store(isArmed, binary(load(wasDown), "^", 1)),
    ]),
  );
  const moved = block(settling.start, store(wasDown, isDown));
  tools.onEdge(pin, moved);
  return { start: moved };
}
