import { Nvic, type Pin, type PinEvent, type SetWatch } from "../espruino.js";

declare const setWatch: SetWatch;
declare function clearWatch(id: number): undefined;
declare function poke32(address: number, value: number): void;

const enum Fuse {
  /** A pin that has just blown its fuse gets no more edges than a sonar's turn may have. */
  Probation = 5,
}

/**
 * Watches a pin, but lets go of it at its `most`th edge: Espruino handles edges before timers, so
 * a noisy wire would starve the tick. The function that it returns begins a new count, watches
 * again if need be, and says whether the fuse had held. `interrupts` are held off while the watch
 * changes, on chips where an edge just then would crash Espruino.
 */
export function fusedWatch(
  pin: Pin,
  edge: "falling" | "both",
  most: number,
  interrupts: number,
  handler: (event: PinEvent) => void,
): () => boolean {
  let left = most;
  let watch: number | undefined;
  function toggle(): void {
    if (interrupts) poke32(Nvic.Disable, interrupts);
    watch = watch
      ? clearWatch(watch)
      : setWatch(
          function (event) {
            if (!--left) toggle();
            handler(event);
          },
          pin,
          { repeat: true, edge: edge, debounce: 0 },
        );
    if (interrupts) poke32(Nvic.Enable, interrupts);
  }
  toggle();
  return function () {
    left = most;
    if (watch) return true;
    left = Fuse.Probation;
    toggle();
    return false;
  };
}
