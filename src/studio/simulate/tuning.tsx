import { decimalOfWord, LARGEST_DECIMAL } from "../../compiler/decimal.js";
import { nodeText, nodeTitle } from "../../views/marks.js";
import { breakpoints, toggleBreakpoint } from "../state/breakpoints.js";
import { choose, stubs } from "../state/work.js";
import { tune, tuned, type Param, type Run } from "./run.js";

/** A slider for each `param`, and the breakpoints. */
export function Tuning({ run: { params, compiled } }: { readonly run: Run }) {
  const { nodes, texts } = compiled.map;
  const placeOf = (id: number): string => JSON.stringify([nodes[id].span, nodes[id].name]);
  const distinct = (ids: readonly number[]): number[] => [
    ...new Map(ids.map((id) => [placeOf(id), id])).values(),
  ];
  const set = distinct([...breakpoints.value].filter((id) => id in nodes));
  const unset = distinct([...nodes.keys()].filter((id) => !breakpoints.value.has(id)));
  return (
    <div class="tuning">
      {params.map((param) => (
        <Knob key={param.name} param={param} texts={texts} />
      ))}
      {params.length === 0 && (
        <p class="soft">
          A line such as <code>param speed = 50 in 0..100</code> in the tree gets a slider here.
        </p>
      )}
      <div class="breakpoints">
        <select
          aria-label="Add a breakpoint"
          onChange={({ currentTarget }) =>
            currentTarget.value && toggleBreakpoint(nodes, Number(currentTarget.value))
          }
          value=""
        >
          <option value="">Pause at a node…</option>
          {unset.map((id) => (
            <option key={id} value={id}>
              {nodes[id].span.line}: {nodeText(nodes[id]).slice(0, 60)}
            </option>
          ))}
        </select>
        {set.map((id) => (
          <button
            key={id}
            type="button"
            aria-label={`Remove the breakpoint at ${nodeTitle(nodes[id])}`}
            onClick={() => toggleBreakpoint(nodes, id)}
          >
            <span data-tone="bad">●</span> {nodeTitle(nodes[id])} <span class="soft">×</span>
          </button>
        ))}
      </div>
      {stubs.value && (
        <label>
          <input type="checkbox" checked onChange={() => choose({ stubs: false })} /> Unknown nodes
          succeed
        </label>
      )}
      <p class="soft hint">Drag the robot or the furniture to try another case.</p>
    </div>
  );
}

/** Without a range of its own, a param goes from 0 to at least twice its value. */
function rangeOf({ range, written, type }: Param): { min: number; max: number; step: number } {
  const value = Number(written);
  const reach = Math.min(
    2 * Math.abs(value) || (type === "decimal" ? 1 : 100),
    type === "decimal" ? LARGEST_DECIMAL : 2 ** 31 - 1,
  );
  const [min, max] = range
    ? [range.min, range.max].map(type === "decimal" ? decimalOfWord : Number)
    : value < 0
      ? [-reach, 0]
      : [0, reach];
  const step =
    type === "decimal"
      ? Number(`1e${Math.max(-6, Math.floor(Math.log10((max - min) / 100 || 1)))}`)
      : 1;
  return { min, max, step };
}

function Knob({ param, texts }: { readonly param: Param; readonly texts: readonly string[] }) {
  const { name, type, written } = param;
  const isMoved = Object.hasOwn(tuned.value, name);
  const value = isMoved ? tuned.value[name] : written;
  return (
    <div class="param">
      <code title={name}>{name}</code>
      {type === "bool" ? (
        <input
          type="checkbox"
          aria-label={name}
          checked={value === true}
          onChange={({ currentTarget }) => tune(param, currentTarget.checked)}
        />
      ) : type === "symbol" ? (
        <select
          aria-label={name}
          value={String(value)}
          onChange={({ currentTarget }) => tune(param, currentTarget.value)}
        >
          {texts.map((text) => (
            <option key={text} value={text}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input
          type="range"
          aria-label={name}
          {...rangeOf(param)}
          value={Number(value)}
          onInput={({ currentTarget }) => tune(param, currentTarget.valueAsNumber)}
        />
      )}
      <code class={isMoved ? "changed" : ""}>{type === "symbol" ? "" : String(value)}</code>
      <button
        type="button"
        class="quiet"
        disabled={!isMoved}
        title={`Back to ${written}, as in the tree`}
        aria-label={`Reset ${name}`}
        onClick={() => tune(param, written)}
      >
        Reset
      </button>
    </div>
  );
}
