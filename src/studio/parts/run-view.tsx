import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Scene } from "../../desk/scene.js";
import { html, setText } from "../../views/page/dom.js";
import { EventsView } from "../../views/page/events-view.js";
import type { Player, View } from "../../views/page/player.js";
import { PlotsView } from "../../views/page/plots-view.js";
import { RoomView } from "../../views/page/room-view.js";
import { Timeline } from "../../views/page/timeline.js";
import { TreeView } from "../../views/page/tree-view.js";
import { VariablesView, type Setter } from "../../views/page/variables-view.js";
import { framesByPane, panesInSight, type Pane } from "../state/view.js";
import { Mounted } from "./mounted.js";
import { Tabs } from "./tabs.js";

const DETAILS = {
  Variables: ({ scene, player, setter }: Props) => new VariablesView(scene, player, setter),
  Plots: ({ scene, player }: Props) => new PlotsView(scene, player),
  Events: ({ player }: Props) => new EventsView(player),
  Tree: ({ scene, player }: Props) => new TreeView(scene, player),
};

type Detail = keyof typeof DETAILS;

/** The viewer's whole sentence would push the run about as it came and went. */
function stateWord(): View {
  const element = html("span", { class: "state" });
  return {
    element,
    show({ state: { kind, text, why } }) {
      setText(element, kind);
      element.dataset.state = kind;
      element.title = why ? `${text}: ${why}` : text;
    },
  };
}

interface Props {
  readonly pane: Pane;
  readonly scene: Scene;
  readonly player: Player;
  readonly setter?: Setter;
  /** Called with each drawing of the room. */
  readonly onRoom?: (room: RoomView) => void;
  /** Controls of the pane's own, beside the timeline's. */
  readonly tools?: ComponentChildren;
  /** A tab of the pane's own, ahead of the viewer's. Its children are the tab's contents. */
  readonly firstTab?: string;
  readonly children?: ComponentChildren;
}

/** A run, in the viewer's parts. Its frame is the one on show while its pane is the last chosen. */
export function RunView(props: Props) {
  const { pane, scene, player, setter, firstTab, onRoom } = props;
  const [tab, setTab] = useState(firstTab ?? "Variables");
  const isInSight = panesInSight.value.includes(pane);
  const { room, timeline, badge } = useMemo(
    () => ({
      room: scene.world && new RoomView(scene, scene.world, player),
      timeline: new Timeline(player),
      badge: stateWord(),
    }),
    [scene, player],
  );
  const detail = useMemo(() => DETAILS[tab as Detail]?.(props), [scene, player, setter, tab]);

  useLayoutEffect(() => room && onRoom?.(room), [room]);
  useLayoutEffect(() => {
    const views = isInSight ? [room, timeline, badge, detail].filter((view) => !!view) : [];
    player.views = [
      ...views,
      {
        element: timeline.element,
        show: (frame) =>
          (framesByPane.value = { ...framesByPane.peek(), [pane]: { scene, frame } }),
      },
    ];
    const frame = player.frames[player.index];
    if (frame) for (const view of player.views) view.show(frame);
    player.repaint();
    return () => (player.views = []);
  }, [timeline, detail, isInSight]);
  useLayoutEffect(
    () => () => (framesByPane.value = { ...framesByPane.peek(), [pane]: undefined }),
    [],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.target as Element).closest(".own-tab")) timeline.onKey(event);
  }

  const tabs = [...(firstTab ? [firstTab] : []), ...Object.keys(DETAILS)];
  return (
    <div class={room ? "run" : "run no-room"} tabIndex={-1} onKeyDown={onKeyDown}>
      {room && <Mounted element={room.element} />}
      <div class="transport">
        <Mounted element={timeline.element} />
        {props.tools && <div class="own-tools">{props.tools}</div>}
      </div>
      <div class="run-tabs">
        <Tabs label="Details of the run" ids={tabs} chosen={tab} choose={setTab} titleOf={String} />
        <Mounted element={badge.element} />
      </div>
      <div class="run-detail" role="tabpanel" aria-label={tab}>
        {detail ? (
          <Mounted element={detail.element} />
        ) : (
          <div class="own-tab">{props.children}</div>
        )}
      </div>
    </div>
  );
}
