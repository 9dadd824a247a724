import { printable } from "../base/words.js";
import { pinField } from "../devices/device.js";
import { channelsOf, type Device } from "../devices/devices.js";
import { BASE_UNITS, isUnit, UNITS } from "../language/units.js";
import { pinUsesOf } from "./wiring/pin-uses.js";

// prettier-ignore
const TAKEN_NAMES = [
  "now", "motors", "true", "false", "if", "else", "var", "param", "tree", "node", "import",
];

const keyOf = ({ path }: Device): string => printable(`\`${path.join(".")}\``);

/** Its name is its side, which no tree sees. */
const isWheel = ({ path }: Device): boolean => path[0] === "motors" && path.length > 1;

/** What is wrong with a robot's devices, given that each one's own config is right. */
export function deviceProblems(devices: readonly Device[]): string[] {
  const seen = devices.filter((device) => device.kind.channels && !isWheel(device));
  return [
    ...seen.flatMap((device) => nameProblem(device, seen) ?? channelProblems(device)),
    ...devices.flatMap((device) => countProblem(device, devices) ?? []),
    ...devices.flatMap(unneededPins),
    ...devices.flatMap((device) =>
      (device.kind.problems?.(device) ?? []).map((problem) => `${keyOf(device)}: ${problem}.`),
    ),
  ];
}

function nameProblem(device: Device, devices: readonly Device[]): string | undefined {
  const key = keyOf(device);
  const first = devices.find(({ name }) => name === device.name)!;
  if (first !== device) return `${key} has the same name as ${keyOf(first)}. Rename one of them.`;
  if (TAKEN_NAMES.includes(device.name)) return `${key} has a name that trees use already.`;
  // Nodes begin with a capital, so no sensor can be mistaken for one.
  if (/^[a-z]\w{0,31}$/.test(device.name)) return undefined;
  return `${key} is not a name that a tree can use. It takes a small letter, then up to 31 letters, digits or underscores.`;
}

function channelProblems(device: Device): string[] {
  const channels = channelsOf(device);
  const wellNamed = new RegExp(`^${device.name}(\\.(?!age$|dead$)[a-z]\\w{0,31})?$`);
  return channels.flatMap((channel, place) => {
    const { name, type, unit, min, max } = channel;
    const baseUnit = unit && isUnit(unit) ? BASE_UNITS[UNITS[unit].measure] : unit;
    const faults = [
      baseUnit !== unit && `must be in ${baseUnit}, which is what a tree turns \`1${unit}\` into`,
      !wellNamed.test(name) &&
        `must be called \`${device.name}\`, or that, a dot and a name other than \`age\` or \`dead\``,
      channels.findIndex((each) => each.name === name) < place && "is there twice",
      min > max && "has its `min` above its `max`",
      type === "bool" && (min !== 0 || max !== 1) && "is a bool, so its range is 0 to 1",
      channel.direction === "out" &&
        (channel.safe < min || channel.safe > max) &&
        "has a `safe` value outside its range",
      channel.direction === "in" &&
        channel.ranging &&
        unit !== "mm" &&
        'is ranging, so its unit is "mm"',
    ];
    return faults.flatMap((fault) =>
      fault ? `${keyOf(device)}: its channel \`${name}\` ${fault}.` : [],
    );
  });
}

/** `wiring` sees only needs, so a pin that is not among them could be a motor's. */
function unneededPins(device: Device): string[] {
  const needed = pinUsesOf(device).map(({ pin }) => pin);
  return Object.entries(device.kind.config)
    .filter(([, field]) => ("wrapped" in field ? field.wrapped : field) === pinField)
    .filter(([key]) => device.config[key] && !needed.some((pin) => pin === device.config[key]))
    .map(([key]) => `${keyOf(device)}: its pin \`${key}\` is not among its \`needs\`.`);
}

function countProblem(device: Device, devices: readonly Device[]): string | undefined {
  const { kind, path } = device;
  const fellows = devices.filter((each) => each.kind.most && each.kind.noun === kind.noun);
  if (kind.most === undefined || fellows[kind.most] !== device) return undefined;
  return `The robot has ${fellows.length} ${kind.noun}s. It takes up to ${kind.most}: \`${path.join(".")}\` is one too many.`;
}
