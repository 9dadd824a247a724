import { signal } from "@preact/signals";
import type { Gap } from "../../../editing/structure/edits.js";
import { isWithin, type Path } from "../../../editing/structure/outline.js";
import { drawing } from "./drawing.js";
import { gapAt, placeUnder } from "./gaps.js";

/** A press that moves less than this is a click. */
const SLACK_PX = 5;
/** This near its edge, the diagram scrolls. */
const EDGE_PX = 28;
const SCROLL_PX_A_FRAME = 6;

export const dragged = signal<
  { readonly title: string; readonly x: number; readonly y: number } | undefined
>(undefined);
export const target = signal<ReturnType<typeof placeUnder>>(undefined);

function aim(x: number, y: number, from?: Path): void {
  const under = document.elementFromPoint(x, y);
  const element = under?.closest<HTMLElement>(".diagram [data-row]");
  const row = element && drawing.peek()?.rows[Number(element.dataset.row)];
  const box = element?.getBoundingClientRect();
  const place = row && box ? placeUnder(row, (y - box.top) / box.height) : undefined;
  const next = place && !(from && isWithin(place.row.path, from)) ? place : undefined;
  if (next?.row !== target.peek()?.row || next?.side !== target.peek()?.side) target.value = next;

  const list = under?.closest(".diagram");
  const edges = list?.getBoundingClientRect();
  if (!list || !edges) return;
  list.scrollTop +=
    SCROLL_PX_A_FRAME * (Number(y > edges.bottom - EDGE_PX) - Number(y < edges.top + EDGE_PX));
}

function nodesDrawn(): string | undefined {
  return drawing
    .peek()
    ?.rows.map(({ path, item }) => `${path} ${item.title}`)
    .join("\n");
}

/** Follows a pointer from its press. `from` is the node that is being moved, if it is in the tree. */
export function drag(
  press: PointerEvent,
  title: string,
  drop: (gap: Gap) => void,
  from?: Path,
): void {
  if (press.button !== 0) return;
  const listening = new AbortController();
  const { signal } = listening;
  const nodesAtPress = nodesDrawn();

  function follow(): void {
    const now = dragged.peek();
    if (signal.aborted || !now) return;
    aim(now.x, now.y, from);
    requestAnimationFrame(follow);
  }

  function move({ clientX: x, clientY: y }: PointerEvent): void {
    const hasBegun = dragged.peek() !== undefined;
    if (!hasBegun && Math.hypot(x - press.clientX, y - press.clientY) < SLACK_PX) return;
    dragged.value = { title, x, y };
    if (!hasBegun) follow();
  }

  function end(): void {
    listening.abort();
    dragged.value = target.value = undefined;
  }

  function release({ clientX, clientY }: PointerEvent): void {
    if (!dragged.peek()) return end();
    aim(clientX, clientY, from);
    const place = target.peek();
    end();
    // A drag that ends where it began would count as a click too.
    const swallow = (event: Event): void => event.stopPropagation();
    addEventListener("click", swallow, true);
    setTimeout(() => removeEventListener("click", swallow, true));
    // Another editor's save may have put another node at `from`.
    if (place && (!from || nodesDrawn() === nodesAtPress)) drop(gapAt(place.row, place.side));
  }

  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", end, { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && end(), { signal });
}
