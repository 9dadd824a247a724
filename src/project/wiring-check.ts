import type { TimerChannel } from "../chips/chip.js";
import { chipOf } from "../chips/chips.js";
import type { Board } from "./board.js";
import { pinsIn } from "./boards.js";
import { pinUses, type PinNeed, type PinUse } from "./pin-uses.js";
import type { Project } from "./project.js";
import { listOf } from "./schema.js";
import { shortPath } from "./user-modules.js";
import { refuseIfAny } from "./validate.js";

/** Returns warnings about a project's wiring. Throws a `UserError` that lists any mistakes. */
export function checkWiring(project: Project): string[] {
  const { board, config, configFile } = project;
  const uses = pinUses(config);
  const problems = [
    ...uses.flatMap((use) => pinProblem(use, uses, board) ?? []),
    ...pairsOf(uses).flatMap(([a, b]) => clash(a, b, board) ?? []),
    ...shortages(uses, board),
  ];
  refuseIfAny(problems, configFile ? shortPath(configFile) : "The config");
  return Object.entries(config.sonars)
    .filter(([, { echo, echoVolts }]) => echoVolts === 5 && !takesFiveVolts(board, echo))
    .map(
      ([name, { echo }]) =>
        `Sonar \`${name}\` sends a 5 V echo to ${echo}, which takes only 3.3 V. Fit a divider (see \`espalier wiring\`) or a 3.3 V sonar, then give it \`echoVolts: 3.3\`.`,
    );
}

export function takesFiveVolts(board: Board, pin: string): boolean {
  return pinsIn(board.pins.fiveVolt).includes(pin);
}

/** The pins that can meet a need. */
function capablePins({ pins }: Board, need: PinNeed): string[] {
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

const INABILITY: Record<PinNeed, string> = {
  output: "cannot be an output",
  pwm: "has no PWM",
  servo: "has no PWM",
  "motor-driver": "is no output of a motor driver on the board",
  input: "cannot be an input",
  watch: "cannot be watched for edges",
  analog: "has no analogue input",
};

function pinProblem(use: PinUse, uses: PinUse[], board: Board): string | undefined {
  const { key, pin, need } = use;
  const { all, console, fitted = {}, motorDriver } = board.pins;
  const capable = capablePins(board, need);
  const first = uses.find((other) => other.pin === pin)!;
  let fault: string;
  if (!pinsIn(all).includes(pin)) fault = `the ${board.name} does not offer`;
  else if (pinsIn(console).includes(pin)) fault = "carries the serial console";
  else if (first !== use) fault = `\`${first.key}\` uses already`;
  else if (capable.includes(pin)) return undefined;
  else if (pinsIn(motorDriver).includes(pin)) fault = 'is only for a motor with `driver: "jolt"`';
  else fault = INABILITY[need];

  const taken = [...pinsIn(console), ...Object.keys(fitted), ...uses.map((each) => each.pin)];
  const free = capable.filter(
    (each) => !taken.includes(each) && !uses.some((b) => clash({ ...use, pin: each }, b, board)),
  );
  const cure = free.length > 0 ? `Try ${listOf(free.slice(0, 6))}.` : "No free pin would do.";
  return `\`${key}\` is ${pin}, which ${fault}. ${cure}`;
}

function pairsOf(uses: PinUse[]): [PinUse, PinUse][] {
  return uses.flatMap((a, i) => uses.slice(i + 1).map((b): [PinUse, PinUse] => [a, b]));
}

const isPwm = ({ need }: PinUse) => need === "pwm" || need === "servo" || need === "motor-driver";

function timerOf(pin: string, board: Board): TimerChannel | undefined {
  const byRule = chipOf(board).timerOf?.(pin);
  if (byRule) return byRule;
  for (const [timer, channels] of Object.entries(board.pins.timers ?? {})) {
    const channel = channels.findIndex((pins) => pinsIn(pins).includes(pin));
    if (channel >= 0) return { timer, channel };
  }
  return undefined;
}

function clash(a: PinUse, b: PinUse, board: Board): string | undefined {
  if (a.pin === b.pin || a.key === b.key) return undefined;
  const both = `\`${a.key}\` (${a.pin}) and \`${b.key}\` (${b.pin})`;
  if (a.need === "watch" && b.need === "watch") {
    const reason = chipOf(board).watchClash?.(a.pin, b.pin);
    return reason && `${both} cannot both be watched: ${reason}. Move one.`;
  }
  const [first, second] = [a, b].map((use) => (isPwm(use) ? timerOf(use.pin, board) : undefined));
  if (!first || first.timer !== second?.timer) return undefined;
  if (first.channel === second.channel) {
    return `${both} share one channel of ${first.timer}, so they cannot differ. Move one.`;
  }
  if (a.need === b.need) return undefined;
  return `${both} share ${first.timer}, but a servo needs a frequency of its own. Move one.`;
}

/** Chips whose PWM can go to any pin still have only so much of it. */
function shortages(uses: PinUse[], board: Board): string[] {
  const supply = chipOf(board).pwmSupply;
  const servos = uses.filter(({ need }) => need === "servo").length;
  const others = uses.filter(isPwm).length - servos;
  if (!supply || supply.covers(others, servos)) return [];
  return [
    `The ${board.name} has ${supply.has}, but this needs ${others} for PWM and ${servos} for servos.`,
  ];
}
