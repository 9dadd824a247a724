import type { DigitalRead, Pin, PinMode, SetTimer } from "../runtime/espruino.js";
import { Event } from "../runtime/protocol.js";
import { fusedWatch } from "./fused-watch.js";

declare const digitalRead: DigitalRead;
declare const pinMode: PinMode;
declare const setTimeout: SetTimer;
declare function getTime(): number;

const enum Contact {
  /** A press is two looks that find the pin down, with no edge between. Noise never is. */
  LookMs = 8,
  /** By when a press would have been seen, had the board been free to look. */
  OverdueSeconds = (2 * LookMs) / 1000,
  /** Long enough to hide a whole press. */
  BlindSeconds = 0.1,
  /** More edges than most bounces have. */
  MostEdges = 32,
  /** How many looks must find it up before it can be pressed again. */
  ReleaseLooks = 2,
}

/** `down` is the level of the pin while the button is pressed. */
export function watchButton(
  pin: Pin,
  mode: string,
  down: number,
  interrupts: number,
  report: (event: Event) => void,
): void {
  // A button that is down at boot is no press.
  let held: number = Contact.ReleaseLooks;
  /** The last edge since the last look. */
  let movedAt = 1;
  let wentDown: boolean;
  let wasDown: boolean;
  let timer: number;

  /** One press is one event. One that the board was too busy to see can only stop the robot. */
  function press(event: Event): void {
    if (!held) report(event);
    held = Contact.ReleaseLooks;
  }

  pinMode(pin, mode);
  const renew = fusedWatch(pin, "both", Contact.MostEdges, interrupts, function (edge) {
    if (edge.lastTime && edge.time - edge.lastTime > Contact.OverdueSeconds) {
      if (wentDown) press(Event.Stop);
      else held = 0;
    }
    wentDown = +edge.state === down;
    movedAt = edge.time;
    timer = timer || setTimeout(look, Contact.LookMs);
  });

  function look(): void {
    const wasBlind = !renew() && getTime() - movedAt > Contact.BlindSeconds;
    const isDown = digitalRead(pin) === down;
    if (isDown && wasDown && !movedAt) press(Event.Button);
    else if (wasBlind && !isDown) press(Event.Stop);
    else if (held && !isDown) held--;
    timer = (movedAt || (isDown ? 0 : held)) && setTimeout(look, Contact.LookMs);
    movedAt = 0;
    wasDown = isDown;
  }
  look();
}
