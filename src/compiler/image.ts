import { rekeyed, toBoardKey } from "../base/board-keys.js";
import { byteString } from "../base/bytes.js";
import { checksum } from "../base/checksum.js";
import { Version, type ImageHeader, type Tunable } from "../runtime/protocol.js";
import type { CompiledTree } from "./compile.js";
import { decimalKey } from "./decimal.js";
import { emit, type Emitted, type Emitter } from "./emit.js";
import { partsOf } from "./parts.js";
import { outlastsStart } from "./tree-map.js";

/** A tree as it is sent to a board and stored there; docs/protocol.md gives the layout. */
export interface Image {
  /** One character is one byte. */
  readonly bytes: string;
  /** The checksum that it starts with, by which a board names it. */
  readonly id: number;
  readonly emitter: Emitter;
  readonly emitted: Emitted;
}

/** Starts the key of a rule's count. No name holds one. */
export const RULE_MARK = "!";

export function makeImage(compiled: CompiledTree, emitter: Emitter): Image {
  const emitted = emit(compiled, emitter);
  const needs = partsOf(compiled.shape, emitter).join(";");
  const manifest = { ...emitted.manifest, params: rekeyed(emitted.manifest.params, toBoardKey) };
  const counts = compiled.map.rules.map(({ name, count }): Tunable => [RULE_MARK + name, count, 0]);
  const header: ImageHeader = [
    Version.Image,
    needs,
    manifest,
    [...tunableParams(compiled), ...counts],
  ];
  const body = `${asciiJson(header)}\n${byteString(emitted.code)}`;
  const id = checksum(body);
  return { bytes: `${id} ${body}`, id, emitter, emitted };
}

export function tunableParams({ map, manifest }: CompiledTree): Tunable[] {
  return map.variables.flatMap(({ name, role, type, range }): Tunable[] => {
    if (!outlastsStart({ role }) || type === "ref") return [];
    const param = [
      type === "decimal" ? decimalKey(name) : toBoardKey(name),
      ...manifest.params[name],
    ] as const;
    // The board writes stored texts back, and boards differ in how they hold any beyond ASCII.
    const texts = map.texts.map((text) => (role === "stored" ? encodeURIComponent(text) : text));
    const choices = { int: null, decimal: null, bool: [false, true], symbol: texts }[type];
    if (role === "stored") return [[...param, choices, 1]];
    if (range) return [[...param, null, 0, range.min, range.max]];
    return [choices ? [...param, choices] : [...param]];
  });
}

/** JSON with no byte that a board could take for part of a longer character. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
