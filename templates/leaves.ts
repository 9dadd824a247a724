import { action, int, RUNNING } from "espalier";

// Each named export is a node that trees can use. After an edit here, run `espalier flash`.

/** Drives straight on, and more slowly the less room there is. */
export const Cruise = action({
  drives: true,
  inputs: { roomMm: int(), topSpeed: int(70) },
  tick({ inputs, drive }) {
    const speed = Math.min(inputs.topSpeed, 30 + Math.floor(inputs.roomMm / 20));
    drive(speed, speed);
    return RUNNING;
  },
});
