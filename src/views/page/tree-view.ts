import type { Frame, Scene } from "../../desk/scene.js";
import { button, html, panel } from "./dom.js";
import { HISTORY_MS } from "./history-strip.js";
import type { Player, View } from "./player.js";
import { TreeRow } from "./tree-row.js";

/** A larger tree starts with only its running branches open. */
const NODES_THAT_FIT = 60;

export class TreeView implements View {
  readonly element: HTMLElement;
  private readonly rows: TreeRow[];
  private readonly list = html("div", { role: "tree", class: "scroll", "aria-label": "Nodes" });
  private readonly follow = html("input", { type: "checkbox" });
  private followed: TreeRow | undefined;
  /** Where the last paint left the list, unless a row has been folded or unfolded since. */
  private restingTop: number | undefined;
  private focused: TreeRow;

  constructor(
    { nodes }: Scene,
    private readonly player: Player,
  ) {
    this.focused = new TreeRow(nodes, 0);
    this.rows = this.focused.all();
    this.follow.checked = nodes.length > NODES_THAT_FIT;
    this.follow.addEventListener("change", () => this.chooseForAll(undefined));
    this.list.addEventListener("scroll", () => player.repaint());
    new ResizeObserver(() => {
      this.followed = undefined;
      player.repaint();
    }).observe(this.list);
    for (const row of this.rows) {
      this.list.append(row.element);
      row.element.addEventListener("keydown", (event) => this.onKey(event, row));
      row.element.addEventListener("click", () => this.choose(row, !row.isOpen));
      // Keeps the focus out of the tree, so that after a click the arrow keys still step in time.
      row.element.addEventListener("mousedown", (event) => event.preventDefault());
    }
    const tools = [
      html("label", {}, this.follow, "Follow what runs"),
      button("Fold all", () => this.chooseForAll(false)),
      button("Unfold all", () => this.chooseForAll(true)),
      html("span", { class: "history-title" }, `last ${HISTORY_MS / 1000} s`),
    ];
    this.element = panel("Tree", tools, this.list);
  }

  show({ ms, statuses }: Frame): void {
    const wasMoved = this.list.scrollTop !== this.restingTop;
    for (const row of this.rows) {
      const { parent, id } = row;
      const isOpen = row.choice ?? (!this.follow.checked || !parent || statuses[id] === "running");
      row.show(statuses[id], isOpen);
      row.element.hidden = parent !== undefined && (parent.element.hidden || !parent.isOpen);
    }
    if (this.focused.element.hidden) this.makeTabStop(this.rows[0]);

    const shown = this.shownRows();
    const deepest = shown.findLast(({ id }) => statuses[id] === "running");
    if (this.follow.checked && deepest && !this.isInSight(deepest)) {
      if (wasMoved && deepest === this.followed) this.letGo();
      else this.reveal(deepest);
    }
    this.followed = deepest;
    this.restingTop = this.list.scrollTop;

    const recent = this.player.framesBetween(ms - HISTORY_MS, ms);
    const inSight = shown.filter((row) => this.isInSight(row, row.element.offsetHeight));
    for (const row of inSight) row.history.show(recent);
  }

  private shownRows(): TreeRow[] {
    return this.rows.filter(({ element }) => !element.hidden);
  }

  /** Whether no more than `slack` pixels of a row are cut off. */
  private isInSight({ element: { offsetTop, offsetHeight } }: TreeRow, slack = 1): boolean {
    const top = offsetTop - this.list.scrollTop;
    return top >= -slack && top + offsetHeight <= this.list.clientHeight + slack;
  }

  private reveal({ element }: TreeRow): void {
    this.list.scrollTop = element.offsetTop - (this.list.clientHeight - element.offsetHeight) / 2;
  }

  /** Whoever moves the running node out of sight wants to look elsewhere, at the rows as they are. */
  private letGo(): void {
    this.follow.checked = false;
    for (const row of this.rows) row.choice = row.isOpen;
  }

  private choose(row: TreeRow, isOpen: boolean): void {
    row.choice = isOpen;
    this.restingTop = undefined;
    this.player.repaint();
  }

  private chooseForAll(isOpen: boolean | undefined): void {
    if (isOpen !== undefined) this.follow.checked = false;
    this.followed = undefined;
    for (const row of this.rows) row.choice = row.parent ? isOpen : undefined;
    this.player.repaint();
  }

  private makeTabStop(row: TreeRow): void {
    this.focused.element.tabIndex = -1;
    this.focused = row;
    row.element.tabIndex = 0;
  }

  private onKey(event: KeyboardEvent, row: TreeRow): void {
    const shown = this.shownRows();
    const focus = (target: TreeRow | undefined): void => {
      if (target) this.makeTabStop(target);
      target?.element.focus();
    };
    const actions: Record<string, (() => void) | undefined> = {
      ArrowUp: () => focus(shown[shown.indexOf(row) - 1]),
      ArrowDown: () => focus(shown[shown.indexOf(row) + 1]),
      ArrowLeft: () => (row.isOpen ? this.choose(row, false) : focus(row.parent)),
      ArrowRight: () => (row.isOpen ? focus(row.children[0]) : this.choose(row, true)),
      Enter: () => this.choose(row, !row.isOpen),
      Home: () => focus(shown[0]),
      End: () => focus(shown.at(-1)),
    };
    const action = actions[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
}
