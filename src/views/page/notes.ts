import type { Note } from "../../desk/scene.js";
import { button, html } from "./dom.js";
import type { Player } from "./player.js";

/** A run's verdict and caveats. One that speaks of a moment leads there. */
export function notesPanel(notes: readonly Note[], player: Player): HTMLElement {
  const paragraphs = notes.map(({ tone, text, ms }) => {
    const link = ms === undefined ? [] : [" ", button("Show", () => player.goToTime(ms))];
    return html("p", { "data-tone": tone }, text, ...link);
  });
  return html("section", { class: "notes", "aria-label": "Notes" }, ...paragraphs);
}
