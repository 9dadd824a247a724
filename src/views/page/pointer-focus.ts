/**
 * Takes the focus from a control once a pointer has worked it, so that Space and the arrows go on
 * moving through the run. A control that was reached by keyboard keeps its keys.
 */
export function releaseFocusAfterPointer(root: HTMLElement): void {
  let usesPointer = false;
  root.addEventListener("pointerdown", () => (usesPointer = true), true);
  root.addEventListener("keydown", () => (usesPointer = false), true);
  const release = (controls: string) => () => {
    const focused = root.ownerDocument.activeElement;
    if (usesPointer && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
  };
  root.addEventListener("click", release("button, [type=checkbox]"));
  root.addEventListener("change", release("select"));
}
