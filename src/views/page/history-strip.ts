import type { NodeStatus } from "../../compiler/tree-map.js";
import type { Frame } from "../../desk/scene.js";
import { svg } from "./dom.js";

export const HISTORY_MS = 8000;
const HEIGHT = 14;
/** A status that lasted one tick must still be seen. */
const LEAST_MS = 70;

/** Each status has its own top and height in the strip, as well as its own colour. */
const BANDS: Partial<Record<NodeStatus, readonly [top: number, height: number]>> = {
  running: [3, 8],
  failure: [12, 2],
  success: [0, 3],
  skipped: [6, 1],
  halted: [0, HEIGHT],
};

/** What became of one node in the last few seconds. */
export class HistoryStrip {
  readonly element = svg("svg", {
    class: "history",
    viewBox: `${-HISTORY_MS} 0 ${HISTORY_MS + LEAST_MS} ${HEIGHT}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });

  constructor(private readonly node: number) {}

  /** The last of the frames is the present. */
  show(frames: readonly Frame[]): void {
    const now = frames[frames.length - 1].ms;
    const outlines = new Map<NodeStatus, string>();
    let since = frames[0].ms;
    frames.forEach(({ ms, statuses }, index) => {
      const status = statuses[this.node];
      const next: Frame | undefined = frames[index + 1];
      if (next?.statuses[this.node] === status) return;
      const band = BANDS[status];
      if (band) {
        const bar = `M${since - now} ${band[0]}h${ms - since + LEAST_MS}v${band[1]}H${since - now}z`;
        outlines.set(status, (outlines.get(status) ?? "") + bar);
      }
      since = next?.ms ?? ms;
    });
    this.element.replaceChildren(
      ...[...outlines].map(([status, d]) => svg("path", { d, "data-status": status })),
    );
  }
}
