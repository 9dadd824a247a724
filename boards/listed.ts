import type { Board } from "../src/chips/board.js";
import type { Given } from "../src/base/schema.js";
import type { WIRING } from "../src/devices/devices.js";

export interface ListedBoard extends Board {
  /** The robot that `espalier init` sets up. */
  wiring: Given<typeof WIRING>;
}
