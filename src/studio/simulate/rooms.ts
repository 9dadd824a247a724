import { computed } from "@preact/signals";
import { unknown } from "valibot";
import { isNode, parseDocument } from "yaml";
import { UserError } from "../../base/errors.js";
import { devicesOf } from "../../devices/devices.js";
import { degrees } from "../../world/geometry.js";
import { Obstacles } from "../../world/obstacles.js";
import { parseRoom } from "../../world/room-file.js";
import type { Point } from "../../world/room.js";
import { readYaml } from "../../world/yaml-schema.js";
import { dataFiles, isRoom, setText, texts } from "../state/files.js";
import { attempt } from "../state/outcome.js";
import { project } from "../state/robot.js";
import { BUILT_IN_ROOMS } from "../state/shipped.js";
import { choices, choose } from "../state/work.js";

export const ownRooms = computed(() =>
  dataFiles.value.filter((path) => isRoom(path, texts.value.get(path)!)),
);

/** A built-in room's name, or a file's path. */
export const roomName = computed(() => {
  const { room = "" } = choices.value;
  if (BUILT_IN_ROOMS.has(room) || dataFiles.value.includes(room)) return room;
  const devices = project.value ? devicesOf(project.value) : [];
  const seesTape = devices.some(
    ({ kind, config }) => config.senses === "line" || kind.noun.includes("line"),
  );
  return ownRooms.value[0] ?? (seesTape ? "track" : "living-room");
});

const roomText = computed(
  () => BUILT_IN_ROOMS.get(roomName.value) ?? texts.value.get(roomName.value)!,
);

export const room = computed(() => attempt(() => parseRoom(roomName.value, roomText.value)));

export type RoomPath = readonly (string | number)[];

/** Only the value is rewritten, so the file keeps its layout and its comments. */
function withValue(text: string, path: RoomPath, value: number | number[]): string {
  const document = parseDocument(text);
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) {
    const old = text.slice(node.range[0], node.range[1]);
    const fresh = JSON.stringify(value).replace(",", ", ") + /\s*$/.exec(old)![0];
    const spliced = text.slice(0, node.range[0]) + fresh + text.slice(node.range[1]);
    if (parseDocument(spliced).errors.length === 0) return spliced;
  }
  document.setIn(path, document.createNode(value, { flow: true }));
  return document.toString({ lineWidth: 0 });
}

export interface Move {
  /** Of an `at`, or of a point of a path. */
  readonly path: RoomPath;
  readonly to: Point;
}

interface Placed {
  readonly at?: readonly unknown[];
  readonly path: readonly unknown[][];
}

/** Of a thing as the room's file has it. A curve or a circle is drawn through many more. */
export function pointsOf(key: string, index: number): Move[] {
  if (room.peek().error) return [];
  const things = readYaml(roomName.peek(), roomText.peek(), unknown()) as Record<string, Placed[]>;
  const { at, path } = things[key][index];
  const move = ([x, y]: readonly unknown[], ...rest: RoomPath): Move => ({
    path: [key, index, ...rest],
    to: { x: Number(x), y: Number(y) },
  });
  return at ? [move(at, "at")] : path.map((point, place) => move(point, "path", place));
}

/** A built-in room becomes a file of the project first. Throws a `UserError` if the robot could then not start. */
export function rearrange(moves: readonly Move[], radius: number, heading?: number): void {
  const { width, height } = room.peek().value ?? {};
  if (!width || !height)
    throw new UserError("The room's file has a mistake. Put that right first.");
  // A thing stops at the room's side as a whole, and so keeps its shape.
  const inward = (axis: keyof Point, most: number): number => {
    const values = moves.map(({ to }) => to[axis]);
    return Math.max(0, -Math.min(...values)) + Math.min(0, most - Math.max(...values));
  };
  const [right, up] = [inward("x", width), inward("y", height)];
  let text = roomText.peek();
  for (const { path, to } of moves)
    text = withValue(text, path, [Math.round(to.x + right), Math.round(to.y + up)]);
  if (heading !== undefined)
    text = withValue(text, ["start", "degrees"], Math.round(degrees(heading)) % 360);

  const after = attempt(() => parseRoom(roomName.peek(), text)).value;
  if (!after) throw new UserError("That would not lie within the room.");
  const obstacle = new Obstacles(after).inTheWay(after.start, radius);
  if (obstacle) throw new UserError(`The ${obstacle} would be where the robot starts.`);

  let path = roomName.peek();
  if (BUILT_IN_ROOMS.has(path)) {
    const stem = `rooms/my-${path}`;
    path = `${stem}.yaml`;
    for (let count = 2; texts.peek().has(path); count++) path = `${stem}-${count}.yaml`;
  }
  setText(path, text);
  choose({ room: path });
}
