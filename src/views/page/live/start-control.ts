import { button, html } from "../dom.js";

/** Starting takes two presses in two places, so that no slip and no double click can do it. */
export class StartControl {
  readonly button = button("Start…", () => (this.question.hidden = false), { class: "start" });
  readonly question: HTMLElement;

  constructor(start: () => void) {
    const confirm = button("Start now", () => {
      this.question.hidden = true;
      start();
    });
    this.question = html(
      "p",
      { class: "question", hidden: "" },
      html("span", {}, "The wheels may turn at once."),
      confirm,
      button("Cancel", () => (this.question.hidden = true)),
    );
    for (const element of [this.button, confirm]) {
      for (const type of ["keydown", "keyup"] as const) element.addEventListener(type, refuseSlips);
    }
  }

  allow(mayStart: boolean): void {
    this.button.disabled = !mayStart;
    if (!mayStart) this.question.hidden = true;
  }
}

/** Space is what stops the robot in the terminal, so it must never start it here. */
function refuseSlips(event: KeyboardEvent): void {
  if (event.key === " " || (event.key === "Enter" && event.repeat)) event.preventDefault();
}
