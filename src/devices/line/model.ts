import type { SensorChannel } from "../../compiler/channels.js";
import type { Pin } from "../../runtime/espruino.js";
import { mountOn } from "../../world/body.js";
import { carried, clamp } from "../../world/geometry.js";
import type { Habitat, Model } from "../device.js";
import { stimulus } from "../input/model.js";
import { locate, locateAndLearn, openLine, sweeper } from "./board.js";
import { rowOf, type LineConfig, type Row, type Shades } from "./layout.js";

/** What the room reads as, unless the config has figures from a real floor. */
const ORDINARY: Shades = { white: 180, black: 850 };
const DEVIATION = 3;

/** The board's own driver, on pins that the room feeds. The room's tape is the line, dark or light. */
export function lineModel(
  config: LineConfig,
  { isAnalog, isDark, fullScale, overFloor, overLine }: Row,
  channels: readonly SensorChannel[],
  habitat: Habitat,
): Model {
  const real = rowOf(config, isAnalog, ORDINARY);
  const middle = mountOn(habitat.chassis.body, config.at);
  const levels = config.pins.map((_, i) => {
    const y = config.spacingMm * ((config.pins.length - 1) / 2 - i);
    const share = stimulus("line", carried(middle, { x: 0, y, heading: 0 }), habitat);
    const [floor, rise] = [real.overFloor[i], real.overLine[i] - real.overFloor[i]];
    const noise = () => (isAnalog ? habitat.noise(DEVIATION) : 0);
    return () => clamp((floor + rise * share() + noise()) / fullScale, 0, 1);
  });
  const pins = levels.map((_, i) => i as unknown as Pin);
  const line = openLine(pins, (pin) => levels[Number(pin)](), fullScale, 0, overFloor, overLine);
  const sweep = sweeper(line, isDark);
  const readings = new Int32Array(channels.length);
  return {
    read(channel) {
      const place = channels.findIndex(({ name }) => name === channel);
      if (place === 0) (isAnalog ? locateAndLearn : locate)(line, readings, 0);
      return channels[place].type === "bool" ? readings[place] !== 0 : readings[place];
    },
    write: (_, isOn) => sweep(Number(isOn)),
  };
}
