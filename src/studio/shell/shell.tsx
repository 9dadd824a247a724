import { computed } from "@preact/signals";
import type { ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { ConnectPane } from "../connect/connect-pane.js";
import { StopBar } from "../connect/stop-bar.js";
import { DiagramPane } from "../edit/diagram-pane.js";
import { TextPane } from "../edit/text-pane.js";
import { KeepBanners, ProjectBar } from "../keep/project-bar.js";
import { isAtStart } from "../keep/projects.js";
import { Callout } from "../parts/callout.js";
import { Tabs } from "../parts/tabs.js";
import { ProvePane } from "../prove/prove-pane.js";
import { findings } from "../robot/findings.js";
import { RobotPane } from "../robot/robot-pane.js";
import { SimulatePane } from "../simulate/simulate-pane.js";
import { Start } from "../start/start.js";
import { dismiss, notices } from "../state/notices.js";
import { columns, panesInSight, showPane, type Pane } from "../state/view.js";
import { work } from "../state/work.js";
import { FileChooser } from "./file-chooser.js";

const PANES: Record<Pane, { readonly title: string; readonly Body: ComponentType }> = {
  text: { title: "Text", Body: TextPane },
  diagram: { title: "Diagram", Body: DiagramPane },
  simulate: { title: "Simulate", Body: SimulatePane },
  robot: { title: "Robot", Body: RobotPane },
  prove: { title: "Prove", Body: ProvePane },
  connect: { title: "Connect", Body: ConnectPane },
};

export function Shell() {
  return (
    <>
      <header class="top">
        <h1 class="brand">Espalier</h1>
        <div class="project-bar">
          <ProjectBar />
        </div>
        <div class="stop-place">
          <StopBar />
        </div>
      </header>
      <Banners />
      {isAtStart.value && <Start />}
      {work.value && <Panes />}
    </>
  );
}

function Banners() {
  return (
    <div class="banners" aria-live="polite">
      <KeepBanners />
      {notices.value.map((notice) => (
        <Callout key={notice.text} {...notice}>
          <button type="button" class="quiet" onClick={() => dismiss(notice)}>
            Dismiss
          </button>
        </Callout>
      ))}
    </div>
  );
}

const isRobotWrong = computed(() => findings.value.some(({ tone }) => tone === "bad"));

function titleOf(pane: Pane): string {
  return pane === "robot" && isRobotWrong.value ? "Robot ✗" : PANES[pane].title;
}

/** Every pane stays mounted, so that none loses its place when another is chosen. */
function Panes() {
  return (
    <main class="panes" hidden={isAtStart.value} data-columns={columns.value.length}>
      {columns.value.flatMap((panes, column) => {
        const inSight = panesInSight.value[column];
        const style = { gridColumn: column + 1 };
        return [
          <div key={`over ${panes[0]}`} class="strip" style={style}>
            <Tabs label="Panes" ids={panes} chosen={inSight} choose={showPane} titleOf={titleOf} />
            {column === 0 && (inSight === "text" || inSight === "diagram") && <FileChooser />}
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
