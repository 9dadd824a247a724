export { EmulatedBoard, type BoardOptions, type Pin } from "./board.js";
export { MicrobitBoard, type MicrobitOptions } from "./nrf52/board.js";
export { Rp2040Board } from "./rp2040/board.js";
export type { Sonar } from "./sonar.js";
export { PicoBoard, type PicoOptions } from "./stm32/board.js";
