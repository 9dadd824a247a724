import { Drivers } from "../../runtime/abi.js";
import type { Firmware } from "../firmware.js";
import type { Project } from "../project.js";
import { motorUses } from "../wiring/pin-uses.js";
import { whyNoMachineCode } from "./served.js";
import { leaseMs } from "./wheels.js";

/** The first release with the `timer` module, on which the lease rests where there is no alarm. */
const TIMER_SINCE = "2v29";

type Row = [label: string, text: string];

const CHIP_ROW: Row = [
  "Wheels",
  "their chip keeps its last command while its bus is down, and through a reset until Espruino has started",
];

/** What `build` says of a firmware's drivers. */
export function describeDrivers(project: Project, firmware: Firmware): Row[] {
  const areOnBus = motorUses(project).some(({ bus }) => bus);
  return [...driversAndLease(project, firmware), ...(areOnBus ? [CHIP_ROW] : [])];
}

function driversAndLease(project: Project, firmware: Firmware): Row[] {
  const { board, config } = project;
  if (!firmware.machineCodeBytes) {
    const net = board.watchdog ? "only the watchdog" : "nothing";
    return [
      ["Drivers", `JavaScript, as ${whyNoMachineCode(project, firmware.facts.names)}`],
      ["Lease", `none: if the ticks stop, ${net} stops the motors`],
    ];
  }
  const names = firmware.inJavaScript.map(({ path, kind }) => path.join(".") || `the ${kind.noun}`);
  const others = names.length > 0 ? `, and JavaScript for ${names.join(", ")}` : "";
  const since = !firmware.needsTimerModule
    ? ""
    : `. Before Espruino ${TIMER_SINCE}: JavaScript, and no lease`;
  return [
    ["Drivers", `machine code${others}${since}`],
    ["Lease", `the motors go off when no tick has finished for ${leaseMs(config.tickMs)} ms`],
  ];
}

const FAILURES: Record<Exclude<Drivers, Drivers.MachineCode>, string> = {
  [Drivers.NoRoom]: "memory had no room for the machine code",
  [Drivers.NoTimerModule]: `machine code needs Espruino ${TIMER_SINCE} or later`,
  [Drivers.WrongClock]: "the chip's clock failed the self-check",
  [Drivers.WrongPins]: "the pins' registers failed the self-check",
};

/** Why a board whose firmware has machine code is not using it, if it is not. */
export function fallbackOf(drivers: Drivers | undefined): string | undefined {
  if (drivers === undefined || drivers === Drivers.MachineCode) return undefined;
  return `JavaScript, so the motors have no lease: ${FAILURES[drivers]}`;
}
