import type { Outcome } from "../../../link/monitor/link-status.js";
import { html, setText } from "../dom.js";

/** A line in which to set a variable, as in the terminal. */
export class SetForm {
  readonly element: HTMLElement;
  private readonly line = html("input", {
    "aria-label": "Set a variable",
    placeholder: "name=value",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });

  constructor(set: (assignment: string) => Promise<Outcome>) {
    const answer = html("p", { "aria-live": "polite" });
    this.element = html("form", { class: "set" }, this.line, html("button", {}, "Set"), answer);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      setText(answer, "");
      void set(this.line.value).then(({ isDone, text }) => {
        answer.classList.toggle("refused", !isDone);
        setText(answer, text);
      });
    });
  }

  /** Fills the line in, ready for a new value to be typed. */
  offer(name: string, value: string): void {
    this.line.value = `${name}=${value}`;
    this.line.focus();
    this.line.setSelectionRange(name.length + 1, this.line.value.length);
  }
}
