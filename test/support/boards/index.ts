export { Rp2040Board, type Pin, type Sonar } from "./rp2040/board.js";
