import type { Pin, PinEvent, SetWatch } from "../runtime/espruino.js";

declare const setWatch: SetWatch;
declare function clearWatch(id: number): undefined;
declare function poke32(address: number, value: number): void;

/** `clearWatch`, or what a chip needs in its place. */
export type Unwatch = (id: number, pin: Pin) => undefined;

/** Masks the pin's edges first. The registers give each pin four bits, the upper two for edges. */
export function maskingUnwatch(firstMask: number): Unwatch {
  return function (id, pin) {
    poke32(firstMask + 4 * (+pin >> 3), 0b1100 << (4 * (+pin & 7)));
    return clearWatch(id);
  };
}

const enum Fuse {
  /** A pin that has just blown its fuse gets only enough edges to show that it still would. */
  Probation = 2,
}

/**
 * Watches a pin, but lets go of it at its `most`th edge: Espruino handles edges before timers, so
 * a noisy wire would starve the tick. The function that it returns begins a new count, watches
 * again if need be, and says whether the fuse had held.
 */
export function fusedWatch(
  pin: Pin,
  edge: "falling" | "both",
  most: number,
  unwatch: Unwatch,
  handler: (event: PinEvent) => void,
): () => boolean {
  let left = most;
  let watch: number | undefined;
  function renew(): boolean {
    const held = left > 0;
    left = held ? most : Fuse.Probation;
    watch =
      watch ||
      setWatch(
        function (event) {
          if (!--left) watch = unwatch(watch!, pin);
          handler(event);
        },
        pin,
        { repeat: true, edge: edge, debounce: 0 },
      );
    return held;
  }
  renew();
  return renew;
}
