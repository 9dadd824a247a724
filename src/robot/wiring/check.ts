import { shortPath } from "../../base/paths.js";
import { refuseIfAny } from "../../base/schema.js";
import { listOf } from "../../base/words.js";
import { pinsIn, takesFiveVolts, type Board } from "../../chips/board.js";
import type { TimerChannel } from "../../chips/chip.js";
import { chipOf } from "../../chips/chips.js";
import { adviceOn, devicesOf } from "../../devices/devices.js";
import type { Project } from "../project.js";
import { objectionTo, type Objection } from "./pin-objections.js";
import { pinUses, type PinUse } from "./pin-uses.js";

/** Returns warnings about a project's wiring. Throws a `UserError` that lists any mistakes. */
export function checkWiring(project: Project): string[] {
  const { board, configFile } = project;
  const uses = pinUses(project);
  const objections = (refuses: boolean) =>
    uses.flatMap((use) => {
      const objection = objectionTo(use, uses, board);
      return objection?.refuses === refuses ? explain(objection, use, uses, board) : [];
    });
  const problems = [
    ...objections(true),
    ...pairsOf(uses).flatMap(([a, b]) => clash(a, b, board) ?? []),
    ...addressClashes(uses),
    ...shortages(uses, board),
    ...watchShortage(uses, board),
  ];
  refuseIfAny(problems, configFile ? shortPath(configFile) : "The config");
  return [
    ...(chipOf(board).warnings ?? []),
    ...objections(false),
    ...devicesOf(project).flatMap((device) => adviceOn(device).warnings ?? []),
  ];
}

function addressClashes(uses: PinUse[]): string[] {
  return (
    pairsOf(uses.filter(({ bus, key }) => bus && key.endsWith(".sda")))
      .filter(
        ([a, b]) =>
          a.key !== b.key && a.bus!.pins === b.bus!.pins && a.bus!.address === b.bus!.address,
      )
      // One chip drives both wheels.
      .filter((pair) => !pair.every(({ key }) => key.startsWith("motors.")))
      .map(([a, b]) => {
        const [first, second] = [a, b].map(({ key }) => key.replace(/\.sda$/, ""));
        return `\`${first}\` and \`${second}\` both have the address 0x${a.bus!.address.toString(16)} on one bus. Give one another address, or other pins.`;
      })
  );
}

/** Pins to which a use could move with nothing to be said against it. */
export function betterPins(use: PinUse, uses: PinUse[], board: Board): string[] {
  const { all, fitted = {} } = board.pins;
  const taken = [...Object.keys(fitted), board.quirks?.display?.pin, ...uses.map(({ pin }) => pin)];
  const fit = pinsIn(all).filter((pin) => {
    const moved = { ...use, pin };
    const after = uses.map((each) => (each === use ? moved : each));
    return (
      !taken.includes(pin) &&
      !objectionTo(moved, after, board) &&
      !after.some((other) => clash(moved, other, board))
    );
  });
  const tolerant = use.job === "echo" ? fit.filter((pin) => takesFiveVolts(board, pin)) : [];
  return tolerant.length > 0 ? tolerant : fit;
}

function explain({ reason, cure }: Objection, use: PinUse, uses: PinUse[], board: Board): string {
  const pins = betterPins(use, uses, board).slice(0, 6);
  const move = pins.length > 0 ? `Try ${listOf(pins)}.` : "No free pin would do.";
  const stay = cure ? ` To keep ${use.pin}, ${cure}.` : "";
  return `\`${use.key}\` is ${use.pin}, which ${reason}. ${move}${stay}`;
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
  if (a.job === "buzzer" || b.job === "buzzer") {
    return `${both} share ${first.timer}, so each tone would change the frequency of both. Move one.`;
  }
  if (first.channel === second.channel) {
    return `${both} share one channel of ${first.timer}, so they cannot differ. Move one.`;
  }
  if (a.need === b.need) return undefined;
  return `${both} share ${first.timer}, but a servo needs a frequency of its own. Move one.`;
}

/** Chips whose PWM can go to any pin still have only so much of it. */
function shortages(uses: PinUse[], board: Board): string[] {
  const supply = chipOf(board).pwmSupply;
  const tones = uses.filter(({ job }) => job === "buzzer").length;
  const servos = uses.filter(({ need }) => need === "servo").length - tones;
  const others = uses.filter(isPwm).length - servos - tones;
  if (!supply || supply.covers(others, servos, tones)) return [];
  const needs = [
    `${others} for PWM`,
    `${servos} for servos`,
    ...(tones ? [`${tones} for a buzzer`] : []),
  ];
  return [`The ${board.name} has ${supply.has}, but this needs ${listOf(needs, "and")}.`];
}

function watchShortage(uses: PinUse[], board: Board): string[] {
  const { mostWatches = Infinity } = chipOf(board);
  const wanted = uses.filter(({ need }) => need === "watch").length;
  if (wanted <= mostWatches) return [];
  return [
    `The ${board.name} can watch ${mostWatches} pins for edges, but the button, the echoes and the encoders come to ${wanted}.`,
  ];
}
