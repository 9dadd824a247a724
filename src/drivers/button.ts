import type { DigitalRead, Pin, PinMode, SetTimer } from "../runtime/espruino.js";
import { Event } from "../runtime/protocol.js";
import { fusedWatch, type Unwatch } from "./fused-watch.js";

declare const digitalRead: DigitalRead;
declare const pinMode: PinMode;
declare const setTimeout: SetTimer;

const enum Contact {
  /** A press is the pin held for so long with no edge at all. Noise never is. */
  SteadyMs = 8,
  /** By when it would have been seen, had the board been free to look. */
  OverdueSeconds = (2 * SteadyMs) / 1000,
  /** More edges than a bounce has. */
  MostEdges = 32,
  /** How many looks must find it up before it can be pressed again. */
  ReleaseLooks = 2,
}

/** `down` is the level of the pin while the button is pressed. */
export function watchButton(
  pin: Pin,
  mode: string,
  down: number,
  unwatch: Unwatch,
  report: (event: Event) => void,
): void {
  pinMode(pin, mode);
  // A button that is down at boot is no press.
  let held: number = Contact.ReleaseLooks;
  let wasDown: boolean;
  let hasMoved = true;
  let timer: number | false;

  const renew = fusedWatch(pin, "both", Contact.MostEdges, unwatch, function (edge) {
    if (edge.lastTime && edge.time - edge.lastTime > Contact.OverdueSeconds) {
      // The board was busy for the whole of this press, or this release. A late press only stops.
      if (!wasDown) held = 0;
      else if (!held) report(Event.Stop);
    }
    wasDown = +edge.state === down;
    hasMoved = true;
    timer = timer || setTimeout(look, Contact.SteadyMs);
  });

  function look(): void {
    const wasHeld = held;
    renew();
    if (digitalRead(pin) !== down) held = held && held - 1;
    else if (!hasMoved) held = Contact.ReleaseLooks;
    timer = hasMoved && setTimeout(look, Contact.SteadyMs);
    hasMoved = false;
    if (held && !wasHeld) report(Event.Button);
  }
  look();
}
