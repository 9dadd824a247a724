import { useState } from "preact/hooks";
import type { Fields } from "../../base/schema.js";
import { startOf } from "../../base/span.js";
import { counted } from "../../base/words.js";
import { CONFIG } from "../../robot/config.js";
import type { Project } from "../../robot/project.js";
import { wiringOf } from "../../robot/wiring/describe.js";
import { Callout } from "../parts/callout.js";
import { Prose } from "../parts/prose.js";
import { Tabs } from "../parts/tabs.js";
import { configFile } from "../state/files.js";
import { project } from "../state/robot.js";
import { panesInSight, reveal } from "../state/view.js";
import { wholeConfig } from "./changes.js";
import { Field, Findings } from "./field.js";
import { findings, findingsAt } from "./findings.js";
import { Key, Keys, Part, propsOf } from "./form.js";

const SECTIONS = {
  motors: "Motors",
  sonars: "Sonars",
  inputs: "Inputs",
  outputs: "Outputs",
  devices: "Other devices",
  button: "Start button",
  body: "Body",
};
const HEAD = ["kit", "board"];
/** Paths and addresses, which are for the config's text. */
const NOT_IN_THE_FORM = ["tree", "leaves", "robot", "modules"];

const SETTINGS: Fields = Object.fromEntries(
  Object.entries(CONFIG).filter(
    ([key]) => !(key in SECTIONS) && ![...HEAD, ...NOT_IN_THE_FORM].includes(key),
  ),
);

const TABS = ["Parts", "What to connect"] as const;

export function RobotPane() {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Parts");
  if (!panesInSight.value.includes("robot")) return null;
  const mistakes = findings.value.filter(({ tone }) => tone === "bad").length;
  return (
    <>
      <div class="run-tabs under-strip">
        <Tabs label="The robot" ids={TABS} chosen={tab} choose={setTab} titleOf={String} />
        <span role="status" data-tone={mistakes > 0 ? "bad" : "good"}>
          {mistakes > 0 ? `✗ ${counted(mistakes, "mistake")}` : "✓ No mistakes"}
        </span>
      </div>
      <div
        key={tab}
        class="sheet robot-form"
        role="tabpanel"
        aria-label={tab}
        tabIndex={tab === "Parts" ? undefined : 0}
      >
        {tab === "Parts" ? (
          <Parts />
        ) : project.value && mistakes === 0 ? (
          <Wiring project={project.value} />
        ) : (
          <>
            <p>Put these right before you connect anything.</p>
            <Findings found={findings.value} />
          </>
        )}
      </div>
    </>
  );
}

function Parts() {
  const config = wholeConfig.value;
  const asText = (
    <button type="button" onClick={() => reveal(startOf(configFile.value))}>
      Edit it as text
    </button>
  );
  if (!config)
    return (
      <Callout tone="bad" text={findings.value[0]?.text ?? ""}>
        {asText}
      </Callout>
    );
  const head = HEAD.filter(
    (key) => typeof config[key] === "string" || (key === "board" && !config.board),
  );
  return (
    <>
      <Findings found={findingsAt([], [...head, ...Object.keys({ ...SECTIONS, ...SETTINGS })])} />
      <div class="fields">
        {head.map((key) => (
          <Field key={key} {...propsOf(CONFIG, config, [], key)} isOptional={false} />
        ))}
      </div>
      {Object.entries(SECTIONS).map(([key, title]) => (
        <Key key={key} {...propsOf(CONFIG, config, [], key)} title={title} />
      ))}
      <Part title="Settings" depth={1}>
        <Keys path={[]} value={config} fields={SETTINGS} />
      </Part>
      <p class="soft">
        All this is <code>{configFile.value}</code>. {asText}
      </p>
    </>
  );
}

function Wiring({ project }: { readonly project: Project }) {
  const { title, rows, notes } = wiringOf(project);
  return (
    <>
      <h3>{title}</h3>
      <Findings found={findings.value} />
      <table class="wiring">
        <thead>
          <tr>
            <th scope="col">Pin</th>
            <th scope="col">Goes to</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([pin, goesTo, remark]) => (
            <tr key={pin + goesTo}>
              <th scope="row">
                <code>{pin}</code>
              </th>
              <td>
                {goesTo}{" "}
                <span class="soft">
                  <Prose text={remark && `· ${remark}`} />
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <ul class="advice">
        {notes.map((note) => (
          <li key={note}>
            <Prose text={note} />
          </li>
        ))}
      </ul>
    </>
  );
}
