import type { EmulatedBoard, Pin } from "./board.js";

export interface I2cTarget {
  /** Every byte that has been written to it. */
  readonly written: number[];
  /** What it gives to each read. */
  answer: number[];
}

const BITS_WITH_ACK = 9;

/** An I2C bus, followed bit by bit. Take a target out of the map to unplug it. */
export function attachI2c(
  board: EmulatedBoard,
  scl: Pin,
  sda: Pin,
  targets: Map<number, I2cTarget>,
) {
  const isHigh = (pin: Pin) => !board.isOutput(pin) || board.level(pin);
  let clocks = 0;
  let bytes: number[] = [];
  board.setInput(scl, true).setInput(sda, true);

  board.onEdge(sda, (rose) => {
    if (!rose || !isHigh(scl)) return;
    clocks = 0;
    bytes = [];
  });
  // The chip reads only while the clock is high, so a target can wait until then to answer.
  board.onEdge(scl, (rose) => {
    if (!rose) return;
    const [byte, bit] = [Math.floor(clocks / BITS_WITH_ACK), clocks++ % BITS_WITH_ACK];
    if (bit < 8) bytes[byte] = ((bytes[byte] ?? 0) << 1) | Number(isHigh(sda));
    const target = byte > 0 || bit === 8 ? targets.get(bytes[0] >> 1) : undefined;
    const isRead = byte > 0 && (bytes[0] & 1) === 1;
    if (target && byte > 0 && bit === 8 && !isRead) target.written.push(bytes[byte]);
    const sent = isRead ? (target?.answer[byte - 1] ?? 255) : 255;
    const isLow = bit === 8 ? target && !isRead : !((sent << bit) & 0x80);
    board.setInput(sda, !isLow);
  });
}
