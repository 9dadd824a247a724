import { and, binary, block, increase, load, not, select } from "../../ir/build.js";
import { slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import { readVoltage } from "../input/machine-code.js";
import type { MachineCode, MachineTools } from "../machine-code.js";
import { Line } from "./board.js";
import { rawChannel, type LineConfig, type Row } from "./layout.js";

interface Sensor {
  /** Puts its reading in the word `raw`. */
  readonly read: Block;
  readonly raw: number;
  /** How far that is from the floor's to the line's, in thousandths. */
  readonly share: Expr;
}

export function digitalLineInMachineCode(
  tools: MachineTools,
  name: string,
  { pins, invert }: LineConfig,
  { isDark }: Row,
  mode: string,
): MachineCode {
  const raw = tools.word();
  const sensors = pins.map((pin): Sensor => {
    const level = tools.input(pin, mode);
    const share = select(isDark ? load(raw) : not(load(raw)), Line.Full, 0);
    return { read: [store(raw, invert ? not(level) : level)], raw, share };
  });
  return { sense: locate(tools, name, sensors) };
}

export function analogLineInMachineCode(
  tools: MachineTools,
  name: string,
  { pins, invert }: LineConfig,
  { isDark, overFloor, overLine }: Row,
): MachineCode {
  const [isSweeping, isCalibrated] = [tools.word(), tools.word()];
  const [min, max] = invert ? [Line.Full, 0] : [0, Line.Full];
  const sensors = pins.map((pin) => {
    const [raw, floor, rise, lightest, darkest] = Array.from({ length: 5 }, () => tools.word());
    const { take, value } = readVoltage(tools, { pin, min, max }, raw);
    const above = binary(load(raw), "-", load(floor));
    const share = binary(binary(above, "*", Line.Full), "/", load(rise));
    return { read: block(take, store(raw, value)), raw, share, floor, rise, lightest, darkest };
  });

  const begin = sensors.map((each) => [store(each.lightest, Line.Full), store(each.darkest, 0)]);
  const learn = sensors.map(({ raw, lightest, darkest }) => [
    store(lightest, binary(load(lightest), "min", load(raw))),
    store(darkest, binary(load(darkest), "max", load(raw))),
  ]);
  const contrasts = sensors.map(({ lightest, darkest }) =>
    binary(binary(load(darkest), "-", load(lightest)), ">=", Line.LeastContrast),
  );
  const adopt = sensors.map(({ floor, rise, lightest, darkest }) => [
    store(floor, load(isDark ? lightest : darkest)),
    store(rise, binary(load(isDark ? darkest : lightest), "-", load(floor))),
  ]);
  const end = [store(isCalibrated, and(contrasts)), when(load(isCalibrated), adopt)];

  return {
    start: sensors.map(({ floor, rise }, i) => [
      store(floor, overFloor[i]),
      store(rise, overLine[i] - overFloor[i]),
    ]),
    sense: [
      locate(tools, name, sensors),
      tools.answer(`${name}.calibrated`, load(isCalibrated)),
      when(load(isSweeping), learn),
    ],
    outputs: [
      (isOn) =>
        when(slotIs(isSweeping, "!=", isOn), [store(isSweeping, isOn), when(isOn, begin, end)]),
    ],
  };
}

/** What `locate` does in board.ts. */
function locate(tools: MachineTools, name: string, sensors: readonly Sensor[]): Block {
  const [total, moment, count, weight, position, side] = Array.from({ length: 6 }, () =>
    tools.word(),
  );
  const last = sensors.length - 1;
  const middle = binary(binary(load(moment), "*", Line.Full), "/", binary(load(total), "*", last));
  return block(
    [total, moment, count].map((sum) => store(sum, 0)),
    sensors.map(({ read, raw, share }, i) => [
      read,
      tools.answer(rawChannel(name, i), load(raw)),
      store(weight, binary(share, "-", Line.Noise)),
      when(slotIs(weight, ">", 0), [
        increase(total, load(weight)),
        increase(moment, binary(load(weight), "*", last - 2 * i)),
        increase(count, slotIs(weight, ">=", Line.Seen - Line.Noise)),
      ]),
    ]),
    store(position, select(load(count), middle, load(side))),
    when(load(position), store(side, select(slotIs(position, ">", 0), Line.Full, -Line.Full))),
    tools.answer(name, load(position)),
    tools.answer(`${name}.lost`, not(load(count))),
    tools.answer(`${name}.count`, load(count)),
  );
}
