import type { Outcome } from "../../../link/monitor/link-status.js";
import { html, setText } from "../dom.js";
import type { Remote } from "./remote.js";

/** A line in which to set a variable, as in the terminal, and a button to store the params. */
export class SetForm {
  readonly element: HTMLElement;
  private readonly line = html("input", {
    "aria-label": "Set a variable",
    placeholder: "name=value",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });

  constructor(remote: Pick<Remote, "set" | "store">) {
    const answer = html("p", { "aria-live": "polite" });
    const show = async (outcome: Promise<Outcome>): Promise<void> => {
      setText(answer, "");
      const { isDone, text } = await outcome;
      answer.classList.toggle("refused", !isDone);
      setText(answer, text);
    };
    const title = "Keep the params on the robot. If it is running, it stops and begins again.";
    const store = html("button", { type: "button", title }, "Store");
    store.addEventListener("click", () => void show(remote.store()));
    this.element = html(
      "form",
      { class: "set" },
      this.line,
      html("button", {}, "Set"),
      store,
      answer,
    );
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      void show(remote.set(this.line.value));
    });
  }

  /** Fills the line in, ready for a new value to be typed. */
  offer(name: string, value: string): void {
    this.line.value = `${name}=${value}`;
    this.line.focus();
    this.line.setSelectionRange(name.length + 1, this.line.value.length);
  }
}
