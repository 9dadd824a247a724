import type { ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { ConnectPane } from "../connect/connect-pane.js";
import { StopBar } from "../connect/stop-bar.js";
import { DiagramPane } from "../edit/diagram-pane.js";
import { TextPane } from "../edit/text-pane.js";
import { Callout } from "../parts/callout.js";
import { Tabs } from "../parts/tabs.js";
import { columns, panesInSight, showPane, type Pane } from "../state/view.js";
import { work } from "../state/work.js";

const PANES: Record<Pane, { readonly title: string; readonly Body: ComponentType }> = {
  text: { title: "Text", Body: TextPane },
  diagram: { title: "Diagram", Body: DiagramPane },
  simulate: { title: "Simulate", Body: () => null },
  robot: { title: "Robot", Body: () => null },
  prove: { title: "Prove", Body: () => null },
  connect: { title: "Connect", Body: ConnectPane },
};

export function Shell() {
  return (
    <>
      <header class="top">
        <h1 class="brand">Espalier</h1>
        <div class="stop-place">
          <StopBar />
        </div>
      </header>
      {work.value && <Panes />}
    </>
  );
}

/** Every pane stays mounted, so that none loses its place when another is chosen. */
function Panes() {
  return (
    <main class="panes" data-columns={columns.value.length}>
      {columns.value.flatMap((panes, column) => {
        const inSight = panesInSight.value[column];
        const style = { gridColumn: column + 1 };
        return [
          <div key={`over ${panes[0]}`} class="strip" style={style}>
            <Tabs
              label="Panes"
              ids={panes}
              chosen={inSight}
              choose={showPane}
              titleOf={(pane) => PANES[pane].title}
            />
          </div>,
          ...panes.map((pane) => (
            <section
              key={pane}
              class={`pane ${pane}-pane`}
              style={style}
              role="tabpanel"
              aria-label={PANES[pane].title}
              hidden={pane !== inSight}
            >
              <Guarded key={pane === "connect" || work.value?.id} Body={PANES[pane].Body} />
            </section>
          )),
        ];
      })}
    </main>
  );
}

/** A fault in one pane must leave the others, and Stop, at work. */
function Guarded({ Body }: { readonly Body: ComponentType }) {
  const [error, retry] = useErrorBoundary((caught) => console.error(caught));
  if (!error) return <Body />;
  return (
    <Callout tone="bad" text={`This pane has met a fault in the studio: ${error}`}>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </Callout>
  );
}
