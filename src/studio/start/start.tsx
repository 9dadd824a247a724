import { signal } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { listOf } from "../../base/words.js";
import { filmRun, type Trial } from "../../desk/simulation/trial.js";
import { BOARDS, findBoard } from "../../robot/boards.js";
import { KITS, type KitId } from "../../robot/kits.js";
import { unreleasedNotes } from "../../robot/wiring/describe.js";
import { Player } from "../../views/page/player.js";
import { RoomView } from "../../views/page/room-view.js";
import { addProject } from "../keep/projects.js";
import { Mounted } from "../parts/mounted.js";
import { orTell } from "../state/notices.js";
import { attempt } from "../state/outcome.js";
import { exampleOn, examplesFor, type Robot } from "./examples.js";
import { YourProjects } from "./your-projects.js";

const PREVIEW_SECONDS = 16;

const KIT_CARDS: Record<KitId, readonly [title: string, parts: string]> = {
  maqueen: [KITS.maqueen.name, "micro:bit v2, sonar, line sensors"],
  xrp: [KITS.xrp.name, "Encoders, gyro, sonar, line sensors"],
  car: ["Pico car", "Espruino Pico, L298N, sonar on a servo"],
};

const robot = signal<Robot>({ kit: "maqueen" });
const board = signal("pico");

export function Start() {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current!.focus(), []);
  return (
    <main class="start-page">
      <div class="start-new">
        <h2 ref={heading} tabIndex={-1}>
          Give a robot a behaviour tree, and watch it drive
        </h2>
        <Robots />
        <Examples />
      </div>
      <YourProjects />
    </main>
  );
}

function Robots() {
  const chosen = robot.value;
  const note =
    "kit" in chosen ? KITS[chosen.kit].firmware : unreleasedNotes(findBoard(chosen.board))[0];
  return (
    <fieldset>
      <legend>
        <span class="numeral">1</span> Choose a robot
      </legend>
      <div class="robots">
        {Object.entries(KIT_CARDS).map(([kit, [title, parts]]) => (
          <label key={kit} class="card">
            <input
              type="radio"
              name="robot"
              checked={"kit" in chosen && chosen.kit === kit}
              onChange={() => (robot.value = { kit: kit as KitId })}
            />
            <b>{title}</b>
            <span class="soft">{parts}</span>
          </label>
        ))}
        <label class="card">
          <input
            type="radio"
            name="robot"
            checked={"board" in chosen}
            onChange={() => (robot.value = { board: board.value })}
          />
          <b>My own build</b>
          <select
            aria-label="Board"
            value={board.value}
            onChange={({ currentTarget }) =>
              (robot.value = { board: (board.value = currentTarget.value) })
            }
          >
            {BOARDS.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </div>
      <p class="soft">
        The simulator needs no robot. {note?.replace(/^It needs/, "A real one needs")}
      </p>
    </fieldset>
  );
}

function Examples() {
  const chosen = robot.value;
  const all = useMemo(
    () =>
      examplesFor(chosen).map((example) => ({
        example,
        made: attempt(() => exampleOn(chosen, example, PREVIEW_SECONDS)).value,
      })),
    [chosen],
  );
  const unfit = all.filter(({ made }) => !made).map(({ example }) => example.title);
  const why =
    "kit" in chosen
      ? "other sensors. Choose your own build to try those"
      : `more of a board than the ${findBoard(chosen.board).name} offers`;
  return (
    <fieldset>
      <legend>
        <span class="numeral">2</span> Choose an example
      </legend>
      <div class="examples">
        {all.map(
          ({ example: { title, summary }, made }) =>
            made && (
              <button
                key={title}
                type="button"
                class="card"
                onClick={() => void orTell(() => addProject(made.bundle))}
              >
                <Preview trial={made.trial} />
                <b>{title}</b>
                <span class="soft">{summary}</span>
              </button>
            ),
        )}
      </div>
      {unfit.length > 0 && (
        <p class="soft">
          {listOf(unfit, "and")} {unfit.length > 1 ? "need" : "needs"} {why}.
        </p>
      )}
    </fieldset>
  );
}

/** The room, with the path that the example really takes in it. */
function Preview({ trial }: { readonly trial: Trial }) {
  const [drawing, setDrawing] = useState<Element>();
  useEffect(() => {
    const timer = setTimeout(() => {
      const { frames, ...scene } = filmRun(trial, trial.seeds[0]);
      const player = new Player(false);
      player.add(frames);
      const view = new RoomView(scene, scene.world!, player);
      view.show(frames.at(-1)!);
      setDrawing(view.element.lastElementChild!);
    });
    return () => clearTimeout(timer);
  }, [trial]);
  return (
    <span class="preview room" aria-hidden="true">
      {drawing && <Mounted element={drawing} />}
    </span>
  );
}
