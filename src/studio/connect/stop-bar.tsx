import { effect } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { button } from "../../views/page/dom.js";
import { RobotBar } from "../../views/page/live/robot-bar.js";
import { Mounted } from "../parts/mounted.js";
import { connection } from "./connection.js";

/** The viewer's bar, with Stop and Start. It is in the header for as long as the page lives. */
export function StopBar() {
  const element = useMemo(makeBar, []);
  useLayoutEffect(listenToWindow, []);
  return <Mounted element={element} />;
}

function makeBar(): HTMLElement {
  const letGo = button("Dismiss the warning", () => connection.letGo());
  const { element } = new RobotBar(connection, true, letGo);
  effect(() => {
    letGo.hidden = !connection.adrift.value && connection.status.stop !== "failed";
    const { isConnected, news } = connection;
    element.classList.toggle("unplugged", !isConnected);
    element.classList.toggle("idle", !connection.hasRobot && !news);
  });
  return element;
}

function listenToWindow(): void {
  // On the way down, so that no editor or menu can keep the key to itself.
  addEventListener("keydown", ({ key }) => key === "Escape" && connection.escape(), true);
  addEventListener("beforeunload", (event) => {
    const { isConnected, busy, status } = connection;
    if (isConnected && (busy.value || status.stop)) event.preventDefault();
  });
  // Stop is about to go with the page, and the robot's button may have been pressed just now.
  addEventListener("pagehide", () => connection.state && connection.session.value?.stop());
  navigator.serial?.addEventListener("connect", ({ target }) =>
    connection.notePluggedIn(target as SerialPort),
  );
}
