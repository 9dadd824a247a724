import { batch } from "@preact/signals";
import { svg } from "../../views/page/dom.js";
import type { Player } from "../../views/page/player.js";
import type { RoomView } from "../../views/page/room-view.js";
import type { World } from "../../desk/scene.js";
import { between, radians } from "../../world/geometry.js";
import type { Point, Pose } from "../../world/room.js";
import { attempt } from "../state/outcome.js";
import { pointsOf, rearrange, type Move } from "./rooms.js";

const STEP_MM = 50;
const TURN = radians(15);
/** A pointer that moves less has only clicked. */
const LEAST_DRAG_PIXELS = 3;

const ARROWS: Readonly<Record<string, Point | undefined>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: 1 },
  ArrowDown: { x: 0, y: -1 },
};

interface Thing {
  readonly label: string;
  readonly element: SVGElement;
  /** Where its points are in the room's file and on the floor. A pointer takes it from where it is drawn. */
  places(asDrawn: boolean): Move[];
}

/** Each move draws the room anew, and the keyboard must find the same thing in it. */
let focused: number | undefined;

/** Lets a pointer or the keyboard move the robot and the furniture. `refused` hears why a move cannot be. */
export function makeMovable(
  view: RoomView,
  { room, robotRadius }: World,
  player: Player,
  refused: (why: string) => void,
): void {
  const frame = () => player.frames[player.index];
  const { boxes, posts, walls, movers, pucks, tape, robot } = view.movable;
  const at = (key: string, index: number, to: Point): Move[] => [{ path: [key, index, "at"], to }];
  const theRobot: Thing = {
    label: "The robot's start. Arrows move it, and L and R turn it",
    element: robot,
    places: (asDrawn) => [{ path: ["start", "at"], to: asDrawn ? frame().pose! : room.start }],
  };
  const named = (name: string, element: SVGElement, places: Thing["places"]): Thing => ({
    label: `The ${name}. Arrows move it`,
    element,
    places,
  });
  const things = [
    theRobot,
    ...room.boxes.map(({ name = "box", points }, i) =>
      named(name, boxes[i], () => at("boxes", i, between(points[0], points[2], 0.5))),
    ),
    ...room.posts.map((post, i) =>
      named(post.name ?? "post", posts[i], () => at("posts", i, post)),
    ),
    ...room.walls.map(({ name = "wall" }, i) => named(name, walls[i], () => pointsOf("walls", i))),
    ...room.movers.map(({ name = "mover" }, i) =>
      named(name, movers[i], () => pointsOf("movers", i)),
    ),
    ...room.tape.flatMap(({ isBorder }, i) =>
      isBorder ? [] : named("tape", tape[i], () => pointsOf("tape", i)),
    ),
    ...room.pucks.map((puck, i) =>
      named(puck.name, pucks[i], (asDrawn) => at("pucks", i, asDrawn ? frame().pucks![i] : puck)),
    ),
  ];

  function move(thing: Thing, asDrawn: boolean, by: Point, turn = 0): void {
    const moves = () =>
      thing
        .places(asDrawn)
        .map(({ path, to }) => ({ path, to: { x: to.x + by.x, y: to.y + by.y } }));
    const heading =
      thing === theRobot ? (asDrawn ? frame().pose! : room.start).heading + turn : undefined;
    focused = document.activeElement === thing.element ? things.indexOf(thing) : undefined;
    const { error } = attempt(() => batch(() => rearrange(moves(), robotRadius, heading)));
    if (error) refused(error.message);
  }

  const floor = view.element.querySelector<SVGGraphicsElement>(".floor")!;
  const onFloor = ({ clientX, clientY }: PointerEvent): Point =>
    new DOMPoint(clientX, clientY).matrixTransform(floor.getScreenCTM()!.inverse());

  function drag(thing: Thing, down: PointerEvent, isTurning: boolean): void {
    if (down.button !== 0) return;
    down.preventDefault();
    const wasPlaying = player.playing;
    if (wasPlaying) player.togglePlaying();
    const [from, pose] = [onFloor(down), frame().pose!];
    const shift = (event: PointerEvent): [Point, number] => {
      const { x, y } = onFloor(event);
      return isTurning
        ? [{ x: 0, y: 0 }, Math.atan2(y - pose.y, x - pose.x) - pose.heading]
        : [{ x: x - from.x, y: y - from.y }, 0];
    };
    const { element } = thing;
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (event) =>
      element.setAttribute("transform", transformOf(...shift(event), pose));
    element.onpointerup = element.onpointercancel = (event) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      element.removeAttribute("transform");
      if (wasPlaying) player.togglePlaying();
      const pixels = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
      if (event.type === "pointerup" && pixels >= LEAST_DRAG_PIXELS)
        move(thing, true, ...shift(event));
    };
  }

  // The robot is small and it moves, so it gets a wide grip, and a knob to turn it by.
  const reach = Math.max(1.5 * robotRadius, Math.max(room.width, room.height) / 24);
  const knob = svg("circle", { class: "knob", cx: 1.25 * reach, r: 0.4 * reach });
  robot.firstElementChild!.append(svg("circle", { class: "grip", r: reach }), knob);
  floor.ownerSVGElement!.setAttribute("role", "group");

  for (const thing of things) {
    const { element, label } = thing;
    Object.assign(element, { role: "button", ariaLabel: label, tabIndex: 0 });
    element.classList.add("movable");
    element.addEventListener("pointerdown", (event) => drag(thing, event, event.target === knob));
    // Within a drawing Chromium ignores `touch-action`, and would take a finger's drag for a scroll.
    element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    element.addEventListener("keydown", (event) => {
      const { x, y } = ARROWS[event.key] ?? { x: 0, y: 0 };
      const turn = thing === theRobot ? ({ l: TURN, r: -TURN }[event.key.toLowerCase()] ?? 0) : 0;
      if ((!x && !y && !turn) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      const step = event.shiftKey ? 5 * STEP_MM : STEP_MM;
      move(thing, false, { x: x * step, y: y * step }, turn);
    });
  }
  if (focused !== undefined && document.activeElement === document.body)
    things[focused]?.element.focus();
  focused = undefined;
}

function transformOf(by: Point, turn: number, { x, y }: Pose): string {
  return `translate(${by.x} ${by.y}) rotate(${(turn * 180) / Math.PI} ${x} ${y})`;
}
