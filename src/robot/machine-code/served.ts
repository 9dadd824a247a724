import type { Board } from "../../chips/board.js";
import { chipOf } from "../../chips/chips.js";
import { chipPinOf } from "../../chips/registers/kinds.js";
import type { Device } from "../../devices/devices.js";
import type { Project } from "../project.js";
import { pinUsesOf } from "../wiring/pin-uses.js";

/** Espruino's other names for pins, and what a board's description calls those. */
const ALIASES: [name: RegExp, fitted: RegExp][] = [
  [/^BTN\d?$/, /button/],
  [/^LED\d?$/, /LED|backlight/],
];

function isNamed({ pins }: Board, pin: string, names: ReadonlySet<string>): boolean {
  const fitted = pins.fitted?.[pin] ?? "";
  const aliases = ALIASES.filter(([, what]) => what.test(fitted));
  return names.has(pin) || [...names].some((name) => aliases.some(([alias]) => alias.test(name)));
}

/** Whether the project's code times pulses, on a chip where the drivers' timer would spoil them. */
function needsTimerAlone(board: Board, names: ReadonlySet<string>): boolean {
  return !!chipOf(board).timerStretchesPulses && (names.has("digitalPulse") || names.has(".pulse"));
}

/**
 * The devices that machine code drives, the wheels first. Without both wheels there are none.
 * A device keeps its JavaScript if the project's code has one of its pins among its `names`, as
 * machine code sets a pin up only once, and shares no watch.
 */
export function servedByMachineCode(
  { board, config }: Project,
  devices: readonly Device[],
  names: ReadonlySet<string> = new Set(),
): Device[] {
  if (config.emitter !== "thumb" || !board.registers || needsTimerAlone(board, names)) return [];
  const isFree = (device: Device): boolean =>
    pinUsesOf(device).every(({ pin }) => chipPinOf(board, pin) && !isNamed(board, pin, names));
  // Devices of one kind may share their code, as sonars do.
  const served = devices.filter(
    (device) =>
      device.kind.machineCode && device.fellows.every((each) => isFree({ ...device, ...each })),
  );
  return served[0] === devices[0] && served[1] === devices[1] ? served : [];
}

/** It ends a sentence. Without a device, it is about the wheels, and so about everything. */
export function whyNoMachineCode(
  { board, config }: Project,
  names: ReadonlySet<string>,
  device?: Device,
): string {
  if (!board.registers) return `Espalier has no machine code for the ${board.name}'s pins`;
  if (config.emitter === "js") return 'the config has `emitter: "js"`';
  if (needsTimerAlone(board, names)) {
    return "the project's code times pulses, which machine code would stretch on this chip";
  }
  return `the project's code names ${device ? "one of their pins" : "a motor's pin"}`;
}
