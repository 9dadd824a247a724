import { unpackFrames } from "../pack.js";
import type { Message, Scene } from "../../desk/scene.js";
import { button, html, setText } from "./dom.js";
import { EventsView } from "./events-view.js";
import { Player } from "./player.js";
import { PlotsView } from "./plots-view.js";
import { RoomView } from "./room-view.js";
import { Timeline } from "./timeline.js";
import { TreeView } from "./tree-view.js";
import { VariablesView } from "./variables-view.js";

const savedRun = document.getElementById("run")?.textContent;
const canStop = document.getElementById("can-stop") !== null;
const connection = html("span", { role: "status", class: "connection" });
let player: Player;

function receive({ scene, frames }: Message): void {
  if (scene) player = new Player(!savedRun);
  player.add(unpackFrames(frames));
  if (scene) layOut(scene);
}

function layOut(scene: Scene): void {
  const timeline = new Timeline(player);
  const panels = [
    new TreeView(scene, player),
    ...(scene.world ? [new RoomView(scene, scene.world, player)] : []),
    new PlotsView(scene, player),
    new VariablesView(scene, player),
    new EventsView(player),
  ];
  player.views = [...panels, timeline];
  document.onkeydown = (event) => {
    if (canStop && event.key === "Escape") void stopRobot();
    else timeline.onKey(event);
  };
  window.onresize = () => player.repaint();
  document.body.replaceChildren(
    html(
      "header",
      {},
      html("span", { class: "brand" }, "Espalier"),
      html("h1", {}, scene.title),
      html("p", {}, scene.subtitle),
      connection,
      canStop ? button("Stop the robot (Esc)", () => void stopRobot(), { class: "stop" }) : "",
    ),
    html("main", { class: scene.world ? "" : "no-room" }, ...panels.map(({ element }) => element)),
    timeline.element,
  );
}

async function stopRobot(): Promise<void> {
  const response = await fetch("stop", { method: "POST" }).catch(() => undefined);
  setText(connection, response?.ok ? "Live" : "The robot was not stopped");
}

async function open(base64: string): Promise<void> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  receive((await new Response(json).json()) as Message);
}

function listen(): void {
  const source = new EventSource("frames");
  source.onopen = () => setText(connection, "Live");
  source.onerror = () => setText(connection, "Disconnected");
  source.onmessage = ({ data }: MessageEvent<string>) => receive(JSON.parse(data) as Message);
}

if (savedRun) void open(savedRun);
else listen();
