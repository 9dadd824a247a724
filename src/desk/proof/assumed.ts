import type { CompiledTree } from "../../compiler/compile.js";
import { rangeText } from "../../compiler/tree-map.js";
import { ANY_WORD } from "../../prover/terms/arithmetic.js";
import { boundsOfSensor } from "../../prover/model/model.js";
import { valueOfWord } from "../recording/words.js";

/** All that a proof about this tree takes for granted, beyond what every proof does. */
export function assumedOf({ shape, map, manifest }: CompiledTree): string[] {
  const readings = shape.sensors.flatMap((sensor) => {
    const bounds = boundsOfSensor(sensor);
    const isLimited =
      sensor.type === "int" && (bounds.min > ANY_WORD.min || bounds.max < ANY_WORD.max);
    return isLimited ? `\`${sensor.name}\` reads from ${rangeText(bounds, "int")}` : [];
  });
  const params = map.variables.flatMap(({ name, role, type, range }) => {
    if (role !== "param" || type === "ref") return [];
    if (range) return `\`${name}\` is from ${rangeText(range, type)}`;
    const fallback = JSON.stringify(valueOfWord(manifest.params[name][1], type, map.texts));
    return `\`${name}\` has no range, and is never tuned from its default of ${fallback}`;
  });
  return [
    ...map.assumptions.map((text) => `\`assume ${text}\` holds on every tick`),
    ...params,
    ...readings,
  ];
}
