import { UserError } from "../base/errors.js";
import { unknown } from "../base/only-keys.js";
import { counted } from "../base/words.js";
import { openDrainFor } from "../chips/board.js";
import { chipOf } from "../chips/chips.js";
import { placeInReadings } from "../compiler/channels.js";
import { Code, exported, load, once, OWN_CODE, ownModule, pin, verbatim } from "../devices/code.js";
import type { BoardCode, BoardTools } from "../devices/device.js";
import { channelsOf, type Device } from "../devices/devices.js";
import type * as I2c from "../runtime/pins/i2c.js";
import type * as System from "../runtime/pins/system.js";
import type { Project } from "./project.js";
import { pinUsesOf } from "./wiring/pin-uses.js";

const i2c = ownModule<typeof I2c>("runtime/pins/i2c");
const system = ownModule<typeof System>("runtime/pins/system");

export const READINGS = exported<Int32Array>(`${OWN_CODE}runtime/pins/pin-robot`, "readings");

type Shared = Pick<BoardTools, "trims" | "report">;

/** Asks a device for its part in the firmware, and checks that this serves its channels. */
export function boardCodeOf(device: Device, project: Project, shared: Shared): BoardCode {
  const code = device.kind.code(device, toolsFor(device, project, shared));
  const channels = channelsOf(device);
  const outputs = channels.filter(({ direction }) => direction === "out").length;
  if ((code.outputs?.length ?? 0) !== outputs) {
    throw mistakeIn(
      device,
      `has ${counted(outputs, "output channel")}, so its \`code\` must give as many \`outputs\``,
    );
  }
  if (channels.length > outputs && !code.sense && !code.start && !device.kind.needsMachineCode) {
    throw mistakeIn(device, "has a reading, so its `code` must give `sense` or `start`");
  }
  return code;
}

function mistakeIn({ kind, name }: Device, mistake: string): UserError {
  return new UserError(`The ${kind.noun} \`${name}\` ${mistake}.`);
}

function toolsFor(device: Device, { board, shape }: Project, shared: Shared): BoardTools {
  const needed = device.fellows.flatMap((fellow) => pinUsesOf({ ...device, ...fellow }));
  /** `wiring` sees only needs, so any other pin could be a motor's. */
  function neededPin(name: string) {
    const code = pin(name);
    if (needed.some((use) => use.pin === name)) return code;
    throw new UserError(`${name} is not among its \`needs\`.`);
  }
  return {
    ...shared,
    load,
    pin: neededPin,
    once: (call) => once(call),
    hold: verbatim(chipOf(board).sharesPwmUnits ? "analogWrite" : "digitalWrite"),
    i2c({ scl, sda }) {
      const opened = system.openI2c(neededPin(scl), neededPin(sda));
      const mend = openDrainFor(board, [scl, sda]);
      return once(mend ? i2c.withPoke(opened, mend.address, mend.value) : opened, `${scl} ${sda}`);
    },
    readings: new Code((linker) => {
      if (linker.hasBooted) return READINGS.print(linker);
      throw mistakeIn(device, "uses `readings` in `setUp` or `outputs`, before it is there");
    }),
    placeOf(channel) {
      const sensor = shape.sensors.find(({ name }) => name === channel);
      if (sensor) return placeInReadings(sensor.slot);
      const names = shape.sensors.map(({ name }) => name);
      throw unknown("sensor", channel, names);
    },
  };
}
