import { listOf } from "../../base/words.js";
import type { Examination, Fitted } from "../device.js";
import { hasContrast, rawChannel, type LineConfig, type Row, type Shades } from "./layout.js";

const SAMPLES = 4;

/** Has each sensor shown the floor and the line, to find what is wrong and what they read. */
export async function examineLine(
  { name, config }: Fitted<LineConfig>,
  { isAnalog, isDark }: Row,
  doctor: Examination,
): Promise<string[]> {
  const { pins, invert } = config;
  async function over(where: string): Promise<number[] | undefined> {
    const answer = await doctor.ask(`Stand ${where}, and press Enter, or [s]kip: `);
    if (answer === undefined || answer.startsWith("s")) return undefined;
    const sums = pins.map(() => 0);
    for (let sample = 0; sample < SAMPLES; sample++) {
      const readings = await doctor.readings();
      pins.forEach((_, i) => (sums[i] += readings.get(rawChannel(name, i))!));
    }
    return sums.map((sum) => Math.round(sum / SAMPLES));
  }

  const floor = await over(`every sensor of \`${name}\` over the bare floor`);
  const line = floor && (await over("the robot across the line, with every sensor over it"));
  if (!line) return [];
  const [whites, blacks] = isDark ? [floor, line] : [line, floor];
  const shades = pins.map((_, i): Shades => ({ white: whites[i], black: blacks[i] }));
  const isRight = isAnalog ? hasContrast : ({ white, black }: Shades) => black > white;

  if (shades.every(({ white, black }) => isRight({ white: black, black: white }))) {
    return [
      `The line sensors \`${name}\` take black for white. If the line is ${config.line}, set \`devices.${name}.invert\` to ${!invert}, and if not, change its \`line\`. Then flash.`,
    ];
  }
  const blind = pins.filter((_, i) => !isRight(shades[i]));
  if (blind.length > 0) {
    return [
      `The line sensors \`${name}\` cannot tell the line from the floor on ${listOf(blind, "and")}. Check their power, their wires and their height, and try matt tape.`,
    ];
  }
  doctor.say(
    isAnalog
      ? `  For this floor, give \`devices.${name}\`  white: [${whites.join(", ")}], black: [${blacks.join(", ")}]`
      : "  Every sensor tells the line from the floor.",
  );
  return [];
}
