import type { Frame, Scene, World } from "../../desk/scene.js";
import type { Disc, Point, Pose, Room } from "../../world/room.js";
import { html, panel, svg } from "./dom.js";
import type { Player, View } from "./player.js";

const TRAIL_MS = 6000;
const GRID_MM = 500;
const MISHAPS = ["collision", "miss", "rule"];

export class RoomView implements View {
  readonly element: HTMLElement;
  /** A group round each thing that could be put elsewhere, in the room's order. */
  readonly movable: Record<
    "boxes" | "posts" | "walls" | "movers" | "pucks" | "tape",
    SVGElement[]
  > & {
    robot: SVGElement;
  };
  private readonly robot: SVGElement;
  private readonly mishaps = svg("g");
  private readonly crossSize: number;
  private markedEvents: Player["events"] = [];
  private readonly trail = svg("polyline", { class: "trail" });
  /** The movers, then the pucks. */
  private readonly movers: SVGElement[];
  private readonly cones: {
    readonly outline: SVGElement;
    readonly mount: Pose;
    readonly variable: number;
    readonly halfAngle: number;
    readonly max: number;
  }[];

  constructor(
    scene: Scene,
    world: World,
    private readonly player: Player,
  ) {
    const { room, robotRadius: radius } = world;
    const unit = Math.max(room.width, room.height) / 100;
    this.cones = world.cones.map(({ name, mount, halfAngle }) => ({
      outline: svg("path", {}),
      mount,
      halfAngle,
      max: scene.gauges.find((gauge) => gauge.name === name)!.max,
      variable: scene.variables.findIndex((variable) => variable.name === name),
    }));
    this.robot = svg(
      "g",
      { class: "robot" },
      ...this.cones.map(({ outline }) => outline),
      svg("circle", { r: radius }),
      svg("polygon", {
        points: "0.75,0 -0.45,0.5 -0.2,0 -0.45,-0.5",
        transform: `scale(${radius})`,
      }),
    );
    this.movers = [...room.movers, ...room.pucks].map(({ radius, name }) =>
      svg("g", {}, disc({ x: 0, y: 0, radius }, "mover"), caption(name, { x: 0, y: 0 })),
    );
    const group = (element: SVGElement): SVGElement => svg("g", {}, element);
    const { boxes, posts, walls } = furniture(room);
    const movers = this.movers.slice(0, room.movers.length).map(group);
    const pucks = this.movers.slice(room.movers.length).map(group);
    const tape = room.tape.map(({ points, width }) =>
      group(svg("polyline", { class: "tape", points: listed(points), "stroke-width": width })),
    );
    this.movable = { boxes, posts, walls, movers, pucks, tape, robot: group(this.robot) };
    this.crossSize = 1.2 * unit;
    const drawing = svg(
      "svg",
      {
        role: "img",
        "aria-label": `The robot and its path in ${room.name}`,
        viewBox: `${-unit} ${-room.height - unit} ${room.width + 2 * unit} ${room.height + 2 * unit}`,
        "font-size": 2.2 * unit,
      },
      svg(
        "g",
        { transform: "scale(1 -1)" },
        ...floor(room),
        ...tape,
        svg("polyline", { class: "path", points: pathOf(player.frames) }),
        this.trail,
        ...[boxes, posts, walls].flat(),
        svg("rect", { class: "wall", width: room.width, height: room.height }),
        ...movers,
        ...pucks,
        svg("svg", { width: room.width, height: room.height }, this.movable.robot),
        this.mishaps,
      ),
    );
    const size = `${room.width / 1000} × ${room.height / 1000} m`;
    this.element = panel("Room", [html("span", {}, `${room.name}, ${size}`)], drawing);
  }

  show({ ms, pose, movers = [], pucks = [], coneTurns, values }: Frame): void {
    if (this.markedEvents !== this.player.events) this.markMishaps();
    if (pose) this.robot.setAttribute("transform", placing(pose));
    this.trail.setAttribute("points", pathOf(this.player.framesBetween(ms - TRAIL_MS, ms)));
    [...movers, ...pucks].forEach(({ x, y }, index) => {
      this.movers[index].setAttribute("transform", `translate(${x} ${y})`);
    });
    this.cones.forEach(({ outline, mount, variable, halfAngle, max }, index) => {
      const heading = mount.heading + (coneTurns?.[index] ?? 0);
      outline.setAttribute("transform", placing({ ...mount, heading }));
      const range = Number(values[variable]);
      const x = range * Math.cos(halfAngle);
      const y = range * Math.sin(halfAngle);
      outline.setAttribute("d", `M0 0L${x} ${-y}A${range} ${range} 0 0 1 ${x} ${y}z`);
      outline.setAttribute("class", range < max ? "cone" : "cone empty");
    });
  }

  private markMishaps(): void {
    const { player } = this;
    this.markedEvents = player.events;
    const times = player.events.filter(({ kind }) => MISHAPS.includes(kind)).map(({ ms }) => ms);
    const poses = [...new Set(times)].map((ms) => player.frames[player.indexAt(ms)].pose!);
    this.mishaps.replaceChildren(...poses.map((pose) => cross(pose, this.crossSize)));
  }
}

function floor({ width, height, places }: Room): SVGElement[] {
  let grid = "";
  for (let x = GRID_MM; x < width; x += GRID_MM) grid += `M${x} 0V${height}`;
  for (let y = GRID_MM; y < height; y += GRID_MM) grid += `M0 ${y}H${width}`;
  return [
    svg("rect", { class: "floor", width, height }),
    svg("path", { class: "grid", d: grid }),
    ...places.flatMap((place) => [disc(place, "place"), caption(place.name, place)]),
  ];
}

function furniture({ walls, boxes, posts }: Room) {
  return {
    boxes: boxes.map(({ name, points }) =>
      svg(
        "g",
        {},
        svg("polygon", { class: "solid", points: listed(points) }),
        caption(name, { x: (points[0].x + points[2].x) / 2, y: (points[0].y + points[2].y) / 2 }),
      ),
    ),
    posts: posts.map((post) => svg("g", {}, disc(post, "solid"), caption(post.name, post))),
    walls: walls.map(({ points }) =>
      svg("g", {}, svg("polyline", { class: "wall", points: listed(points) })),
    ),
  };
}

function disc({ x, y, radius }: Disc, look: string): SVGElement {
  return svg("circle", { class: look, cx: x, cy: y, r: radius });
}

function caption(text: string | undefined, { x, y }: Point): SVGElement {
  return svg("text", { transform: `translate(${x} ${y}) scale(1 -1)` }, text ?? "");
}

function cross({ x, y }: Point, size: number): SVGElement {
  const d = `M${x - size} ${y - size}L${x + size} ${y + size}M${x - size} ${y + size}L${x + size} ${y - size}`;
  return svg("path", { class: "collision", d });
}

function placing({ x, y, heading }: Pose): string {
  return `translate(${x} ${y}) rotate(${(heading * 180) / Math.PI})`;
}

function listed(points: readonly Point[]): string {
  return points.map(({ x, y }) => `${x},${y}`).join(" ");
}

function pathOf(frames: readonly Frame[]): string {
  return listed(frames.flatMap(({ pose }) => pose ?? []));
}
