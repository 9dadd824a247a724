/** The `goals` of a room's file. */

import * as v from "valibot";
import { isRecord } from "../base/schema.js";
import { didYouMean, printable } from "../base/words.js";
import type { Goals } from "./room.js";
import { byKey, keys, number, oneOrMore, text, type Part } from "./yaml-schema.js";

/** What a thing with no name is called. */
const NOUNS = { walls: "wall", boxes: "box", posts: "post", movers: "mover", pucks: "puck" };

/** The items of one of a room's lists, as written. Their mistakes are reported elsewhere. */
function itemsOf(room: unknown, key: string): Record<string, unknown>[] {
  const items = isRecord(room) && room[key];
  return Array.isArray(items) ? items.filter(isRecord) : [];
}

const isName = (given: unknown): boolean => given !== undefined && v.is(text(""), given);

function nameAmong(noun: string, names: readonly string[]): Part<string> {
  const unknown = (name: string): string => {
    const hint = didYouMean(name, names) ?? `It has ${[...new Set(names)].join(", ") || "none"}.`;
    return [`the room has no ${noun} called \`${name}\``, hint].map(printable).join("\n");
  };
  return (what) =>
    v.pipe(
      text(what),
      // An accent can be typed in two ways that look alike.
      v.transform((name) => names.find((each) => each.normalize() === name.normalize()) ?? name),
      v.check(
        (name) => names.includes(name),
        ({ input }) => unknown(input),
      ),
    );
}

function needing(isThere: boolean, lack: string, part: Part<number>): Part<number> {
  return (what) =>
    v.pipe(
      part(what),
      v.check(() => isThere, `${what} needs ${lack}`),
    );
}

function isClosed({ loop, radius, path }: Record<string, unknown>): boolean {
  const endsAtItsStart = Array.isArray(path) && String(path[0]) === String(path.at(-1));
  return loop === true || radius !== undefined || endsAtItsStart;
}

/** `room` is the whole file, for the names in it. */
export function goalsIn(room: unknown): Part<Goals> {
  const namesOf = (key: string, noun?: string): string[] =>
    itemsOf(room, key).flatMap(({ name = noun }) => (isName(name) ? String(name) : []));
  const places = [...namesOf("places"), ...namesOf("rings")];
  const place: Part<string> = (what) =>
    v.pipe(
      nameAmong("place or ring", places)(what),
      v.check(
        (name) => places.indexOf(name) === places.lastIndexOf(name),
        ({ input }) => printable(`more than one place or ring is called \`${input}\``),
      ),
    );
  const puck = nameAmong("puck", namesOf("pucks"));
  const solids = Object.entries(NOUNS).flatMap(([key, noun]) => namesOf(key, noun));
  const tape = itemsOf(room, "tape");
  const whole: Part<number> = (what) =>
    v.pipe(number(1, 10_000)(what), v.integer(`${what} must be a whole number`));
  const parts = {
    reach: oneOrMore(place),
    stayIn: place,
    laps: needing(tape.some(isClosed), "a tape that is a loop or a circle", whole),
    onLine: needing(tape.length > 0, "some tape", number(1, 100_000)),
    push: oneOrMore(
      byKey("into", keys({ puck, into: place }, {}), keys({ puck, outOf: place }, {})),
    ),
    mayTouch: oneOrMore(nameAmong("solid thing", [NOUNS.walls, ...solids])),
    within: number(0.1, 86_400),
  };
  return (what) =>
    v.pipe(
      v.nullable(v.unknown(), {}),
      keys({}, parts)(what),
      v.check(
        ({ within, reach = [], push = [], laps }) =>
          !within || !!laps || reach.length + push.length > 0,
        "`within` is the time for `reach`, `laps` or `push`, and there is none of them",
      ),
      v.transform(({ reach = [], push = [], mayTouch = [], stayIn, laps, onLine, within }) => ({
        reach,
        stayIn,
        laps,
        onLineMm: onLine,
        push: push.map((goal) =>
          "into" in goal
            ? { puck: goal.puck, place: goal.into, isInto: true }
            : { puck: goal.puck, place: goal.outOf, isInto: false },
        ),
        mayTouch: [...mayTouch, ...push.map((goal) => goal.puck)],
        withinMs: within && Math.round(1000 * within),
      })),
    );
}
