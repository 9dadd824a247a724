import { Slot } from "../abi.js";
import type { Board } from "../board.js";
import type { EspruinoUtilities } from "../espruino.js";
import { send } from "../link.js";
import { MessageId } from "../protocol.js";
import { Asking, Box, Cause, Ring, type Door, type Piece } from "./layout.js";

declare const E: EspruinoUtilities;
declare function btoa(bytes: string): string;

/** Up to `count` halfwords, and no further than the ring's end. */
export function bytesAt(ring: ArrayBuffer, size: number, position: number, count: number): string {
  position %= size;
  return E.toString(new Uint8Array(ring, 2 * position, 2 * Math.min(count, size - position)));
}

/** Begins an empty log of `size` halfwords, and gives the host's way to read it. */
export function openDoor(
  board: Board,
  ring: ArrayBuffer,
  size: number,
  onFirstWatch?: (() => void) | 0,
): Door {
  const controls = board.controls;
  const watchTicks = (Ring.WatchMs / board.build().tickMs) | 0;

  const door = function (position, asking) {
    const isRunning = board.pool[Slot.Mode];
    controls[Box.Wanted] = position | 0;
    if (asking & Asking.AsMonitor) {
      if (onFirstWatch) onFirstWatch();
      onFirstWatch = 0;
      if (!isRunning && !controls[Box.Watched]) {
        controls[Box.Due] = 0;
        controls[Box.Cause] = Cause.Break;
      }
      controls[Box.Watched] = watchTicks;
    }
    controls[Box.Owed] = asking & Asking.AfterTick && isRunning && controls[Box.Memory] && 2;
    if (!controls[Box.Owed]) send(MessageId.Event, door.piece());
  } as Door;

  door.piece = function () {
    const position = controls[Box.Wanted];
    const toHead = controls[Box.Head] - position;
    if (position < 0) controls[Box.Due] = 0;
    return JSON.stringify([
      position,
      toHead,
      controls[Box.Took],
      position >= 0 && toHead > 0 && toHead <= size
        ? btoa(bytesAt(ring, size, position, Math.min(toHead, Ring.Piece)))
        : board.id,
    ] satisfies Piece);
  };
  door.controls = controls;
  for (let word = Box.Head; word < Box.End; word++) controls[word] = 0;
  return door;
}

/** For two ticks to call, as making a text and printing it each take most of what a short one leaves. */
export function answerInTwoTicks(door: Door): () => void {
  let text: string;
  return function () {
    if (--door.controls[Box.Owed]) text = door.piece();
    else send(MessageId.Event, text);
  };
}
