export interface Sonar {
  /** The distance to the obstacle. With `Infinity` the echo is the 38 ms of nothing in range. */
  mm: number;
  /** False: the echo wire has come off. */
  connected: boolean;
  /** When each ping was triggered, and when each echo ended. */
  readonly pings: number[];
  readonly echoes: number[];
}

const ECHO_DELAY_MS = 0.45;
const ECHO_MS_PER_MM = 2 / 343;
const NO_ECHO_MS = 38;

interface Wiring<Pin> {
  readonly ms: number;
  onEdge(pin: Pin, listener: (level: boolean) => void): unknown;
  setInput(pin: Pin, level: boolean): unknown;
  after(ms: number, callback: () => void): void;
}

/** An HC-SR04. */
export function attachSonar<Pin>(board: Wiring<Pin>, trigger: Pin, echo: Pin, mm: number): Sonar {
  const sonar: Sonar = { mm, connected: true, pings: [], echoes: [] };
  board.onEdge(trigger, (high) => {
    if (high) return;
    sonar.pings.push(board.ms);
    if (!sonar.connected) return;
    const width = Math.min(sonar.mm * ECHO_MS_PER_MM, NO_ECHO_MS);
    board.after(ECHO_DELAY_MS, () => board.setInput(echo, true));
    board.after(ECHO_DELAY_MS + width, () => {
      board.setInput(echo, false);
      sonar.echoes.push(board.ms);
    });
  });
  board.setInput(echo, false);
  return sonar;
}
