import type { DigitalRead, Pin, PinMode, SetTimer } from "../../runtime/espruino.js";
import { Event } from "../../runtime/protocol.js";
import { fusedWatch } from "../../runtime/pins/fused-watch.js";

declare const digitalRead: DigitalRead;
declare const pinMode: PinMode;
declare const setTimeout: SetTimer;
declare function getTime(): number;

const enum Contact {
  LookMs = 6,
  /** A press is so many looks that find the pin down, with no edge between. Noise never is. */
  PressLooks = 3,
  /** How many looks must find it up before it can be pressed again. */
  ReleaseLooks = 2,
  /** By when a press would have been seen, had the board been free to look. */
  OverdueSeconds = (PressLooks * LookMs) / 1000,
  /** What the robot was doing so long ago, when the press began, is no guide to what it meant. */
  StaleSeconds = 0.1,
  /** More edges than most bounces have. */
  MostEdges = 32,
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
  let downLooks = 0;
  let hasMoved = true;
  let wentDown: boolean;
  /** The board was too busy to see a press as it happened, so it can only stop the robot. */
  let missed: boolean;
  let timer: number | false;

  pinMode(pin, mode);
  const renew = fusedWatch(pin, "both", Contact.MostEdges, interrupts, function (edge) {
    if (edge.lastTime && edge.time - edge.lastTime > Contact.OverdueSeconds) {
      if (!wentDown) held = 0;
      else if (!held) missed = true;
    }
    wentDown = +edge.state === down;
    if (wentDown && !held && getTime() - edge.time > Contact.StaleSeconds) missed = true;
    hasMoved = true;
    timer = timer || setTimeout(look, Contact.LookMs);
  });

  function look(): void {
    renew();
    downLooks = digitalRead(pin) === down ? (hasMoved ? 1 : downLooks + 1) : 0;
    const event = missed ? Event.Stop : !held && downLooks >= Contact.PressLooks && Event.Button;
    if (event) held = Contact.ReleaseLooks;
    else if (held && !downLooks) held--;
    const isUnsettled = hasMoved || (downLooks ? !held : held > 0);
    timer = isUnsettled && setTimeout(look, Contact.LookMs);
    hasMoved = missed = false;
    // Last, since the leaves that it halts may be interrupted.
    if (event) report(event);
  }
  look();
}
