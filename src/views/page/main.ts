import { unpackFrames } from "../pack.js";
import type { Message, Scene } from "../../desk/scene.js";
import { html, setText } from "./dom.js";
import { EventsView } from "./events-view.js";
import { Remote } from "./live/remote.js";
import { RobotBar } from "./live/robot-bar.js";
import { SetForm } from "./live/set-form.js";
import { notesPanel } from "./notes.js";
import { Player } from "./player.js";
import { PlotsView } from "./plots-view.js";
import { releaseFocusAfterPointer } from "./pointer-focus.js";
import { RoomView } from "./room-view.js";
import { StateBadge } from "./state-badge.js";
import { Timeline } from "./timeline.js";
import { TreeView } from "./tree-view.js";
import { VariablesView } from "./variables-view.js";

const savedRun = document.getElementById("run")?.textContent;
const canCommand = document.getElementById("can-command") !== null;
const header = html("header");
/** All that a new scene replaces. The robot's bar is no part of it, so Stop never goes away. */
const stage = html("div", { class: "stage" });
let player: Player;
let setForm: SetForm | undefined;
const pauseNotice = html("strong", { class: "paused" });

function receive({ scene, frames }: Message): void {
  if (scene) player = new Player(!savedRun);
  player.add(unpackFrames(frames));
  if (scene) layOut(scene);
}

function layOut(scene: Scene): void {
  const timeline = new Timeline(player);
  const badge = new StateBadge();
  const panels = [
    new TreeView(scene, player),
    ...(scene.world ? [new RoomView(scene, scene.world, player)] : []),
    new PlotsView(scene, player),
    new VariablesView(scene, player, setForm),
    new EventsView(player),
  ];
  player.views = [badge, ...panels, timeline, { element: pauseNotice, show: showPause }];
  document.onkeydown = (event) => timeline.onKey(event);
  header.replaceChildren(
    html("span", { class: "brand" }, "Espalier"),
    html("h1", {}, scene.title),
    html("p", {}, scene.subtitle),
    savedRun ? badge.element : "",
  );
  // The timeline is drawn last, but comes first for Tab.
  stage.replaceChildren(
    timeline.element,
    scene.notes ? notesPanel(scene.notes, player) : "",
    html("main", { class: scene.world ? "" : "no-room" }, ...panels.map(({ element }) => element)),
  );
}

/** Space stops the robot in the terminal, so a page that it has stilled must not look stopped. */
function showPause(): void {
  setText(pauseNotice, player.playing ? "" : "The view below is paused, not the robot.");
}

async function open(base64: string): Promise<void> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  receive((await new Response(json).json()) as Message);
}

function listen(): void {
  const remote = new Remote(receive);
  const { title } = document;
  header.after(new RobotBar(remote, canCommand, pauseNotice).element);
  remote.addEventListener("change", () => {
    const { isStale, stop } = remote.status;
    const shown = `${stop === "failed" ? "STOP FAILED · " : isStale ? "Stale · " : ""}${title}`;
    if (document.title !== shown) document.title = shown;
    stage.classList.toggle("stale", isStale);
  });
  if (!canCommand) return;
  setForm = new SetForm(remote);
  addEventListener("keydown", ({ key }) => key === "Escape" && void remote.stop(), true);
}

document.body.replaceChildren(header, stage);
releaseFocusAfterPointer(document.body);
if (savedRun) void open(savedRun);
else listen();
