import { isInverted, pinsIn, type Board } from "../../chips/board.js";
import { chipOf } from "../../chips/chips.js";
import type { Ability, PinUse } from "./pin-uses.js";

/** Why a pin does not suit its job. */
export interface Objection {
  /** Whether it cannot work or is unsafe. If not, it is worth a warning. */
  readonly refuses: boolean;
  /** It ends the sentence "`key` is D2, which ...". */
  readonly reason: string;
  /** A way out, other than another pin. */
  readonly cure?: string;
}

const refusal = (reason: string, cure?: string): Objection => ({ refuses: true, reason, cure });
const warning = (reason: string, cure?: string): Objection => ({ refuses: false, reason, cure });

/** The gravest objection to one of a robot's uses of a pin, if there is any. */
export function objectionTo(use: PinUse, uses: PinUse[], board: Board): Objection | undefined {
  const objections = [
    unavailability(use, uses, board),
    inability(use, board),
    ...knownFaults(use, board),
    inversion(use, uses, board),
    displayClash(use, uses, board),
  ].filter((objection) => objection !== undefined);
  return objections.find(({ refuses }) => refuses) ?? objections[0];
}

function unavailability(use: PinUse, uses: PinUse[], { name, pins }: Board): Objection | undefined {
  if (!pinsIn(pins.all).includes(use.pin)) return refusal(`the ${name} does not offer`);
  if (pinsIn(pins.console).includes(use.pin)) return refusal("carries the serial console");
  const first = uses.find(({ pin }) => pin === use.pin)!;
  if (
    first === use ||
    (use.bus && use.bus.pins === first.bus?.pins && use.key.slice(-3) === first.key.slice(-3))
  )
    return undefined;
  return refusal(
    `\`${first.key}\` uses already`,
    use.bus && first.bus && "give both devices the same `scl` and the same `sda`",
  );
}

/** The pins that can meet a need. */
function capablePins({ pins }: Board, need: Ability): string[] {
  const without = (list: string[], unfit?: string) =>
    list.filter((pin) => !pinsIn(unfit).includes(pin));
  const plain = without(pinsIn(pins.all), pins.motorDriver);
  const outputs = without(plain, pins.inputOnly);
  const timed = pins.pwm ?? (pins.timers && Object.values(pins.timers).flat().join(" "));
  const pwm = timed === undefined ? outputs : outputs.filter((pin) => pinsIn(timed).includes(pin));
  return {
    output: outputs,
    pwm,
    servo: pwm,
    "motor-driver": pinsIn(pins.motorDriver),
    input: plain,
    watch: without(plain, pins.noWatch),
    analog: pinsIn(pins.analog),
  }[need];
}

const INABILITY: Record<Ability, string> = {
  output: "cannot be an output",
  pwm: "has no PWM",
  servo: "has no PWM",
  "motor-driver": "is no output of a motor driver on the board",
  input: "cannot be an input",
  watch: "cannot be watched for edges",
  analog: "has no analogue input",
};

function inability({ pin, need }: PinUse, board: Board): Objection | undefined {
  if (capablePins(board, need).includes(pin)) return undefined;
  const isDriver = pinsIn(board.pins.motorDriver).includes(pin);
  return refusal(isDriver ? 'is only for a motor with `driver: "jolt"`' : INABILITY[need]);
}

function knownFaults({ pin, job, pull = "none" }: PinUse, board: Board): Objection[] {
  return [...(chipOf(board).pinFaults ?? []), ...(board.quirks?.pinFaults ?? [])]
    .filter(
      ({ pins = pin, pulls }) => pinsIn(pins).includes(pin) && (pulls?.includes(pull) ?? true),
    )
    .flatMap(({ refuses, warns, reason, cure }) => {
      if (refuses?.includes(job)) return refusal(reason, cure);
      return warns?.includes(job) ? warning(reason, cure) : [];
    });
}

function inversion(use: PinUse, uses: PinUse[], board: Board): Objection | undefined {
  if (!isInverted(board, use.pin)) return undefined;
  const so = (result: string) => `Espruino inverts, so ${result}`;
  const reversal = warning(so("the wheel turns the other way"));
  switch (use.job) {
    case "motor":
      return refusal(so("a stop would drive it high"));
    case "motor-input": {
      const motor = use.key.replace(/\w+$/, "");
      const inputs = uses.filter(({ key, job }) => job === use.job && key.startsWith(motor));
      const areAlike = inputs.every(({ pin }) => isInverted(board, pin));
      return areAlike ? reversal : refusal(so("the wheel could not turn"));
    }
    case "motor-direction":
      return reversal;
    case "trigger":
      return warning(so("it rests high between pings"));
    case "echo":
      return refusal(so("the gaps between echoes would be timed"));
    case "encoder":
      return warning(so("it counts the other way, unless its twin is inverted too"));
    case "button":
      if (use.pull === "down") return undefined;
      return refusal(
        so("a button to ground would seem pressed at rest"),
        'give it `pressed: "high"`',
      );
    case "digital-input":
      if (use.pull !== "up") return undefined;
      return warning(so("its pull-up is a pull-down"), 'give it `pull: "down"`');
    case "analog-input":
      return undefined;
    case "digital-output":
      if (use.invert) return undefined;
      return warning(so("`false` drives it high"), "give it `invert: true`");
    case "pwm-output":
      return warning(so("0 is fully on"));
    case "servo-output":
      return refusal(so("its pulses would be upside down"));
    case "buzzer":
      return refusal(so("current would flow while it is silent"));
    case "i2c":
      return refusal(so("no device would understand it"));
    case "status-led":
      return warning(so("an LED to ground is dark when it should be lit"));
  }
}

function displayClash({ pin }: PinUse, uses: PinUse[], { quirks }: Board): Objection | undefined {
  const display = quirks?.display;
  const user = uses.find((other) => other.pin === display?.pin);
  if (!user || !pinsIn(display?.drives).includes(pin)) return undefined;
  return refusal(
    `the display drives, as \`${user.key}\` is ${user.pin}`,
    `do without \`${user.key}\``,
  );
}
