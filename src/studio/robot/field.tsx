import { useId, useState } from "preact/hooks";
import { acceptedBy, outlineOf, type Schema } from "../../base/schema.js";
import { pinsIn } from "../../chips/board.js";
import { pinField } from "../../devices/device.js";
import { findBoard } from "../../robot/boards.js";
import { Callout } from "../parts/callout.js";
import type { Path } from "../state/config-text.js";
import { attempt } from "../state/outcome.js";
import { project } from "../state/robot.js";
import { change, takeOff, wholeConfig } from "./changes.js";
import { findingsAt, type Finding } from "./findings.js";

export interface KeyProps {
  readonly path: Path;
  /** Without its `optional`. */
  readonly schema: Schema;
  readonly value: unknown;
  readonly isOptional?: boolean;
  readonly fallback?: unknown;
}

export function Findings({
  found,
  id,
}: {
  readonly found: readonly Finding[];
  readonly id?: string;
}) {
  if (found.length === 0) return null;
  return (
    <div class="findings" id={id}>
      {found.map(({ tone, text }) => (
        <Callout key={text} tone={tone} text={text} />
      ))}
    </div>
  );
}

function boardPins(): string[] {
  const board =
    project.value?.board ?? attempt(() => findBoard(String(wholeConfig.value?.board))).value;
  return [...new Set(pinsIn(board?.pins.all))];
}

/** A number, a word, or several with commas between. */
function typed(text: string): unknown {
  const items = text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
  const values = items.map((item) => (Number.isFinite(Number(item)) ? Number(item) : item));
  return values.length > 1 ? values : values[0];
}

function shown(value: unknown): string {
  return Array.isArray(value)
    ? value.join(", ")
    : typeof value === "object"
      ? JSON.stringify(value)
      : String(value ?? "");
}

/** One key that holds a plain value, with what is wrong with it beneath. */
export function Field({
  path,
  schema,
  value,
  isOptional,
  fallback,
  set = (next) => change(path, next),
}: KeyProps & { readonly set?: (value: unknown) => void }) {
  const outline = outlineOf(schema, value);
  const found = findingsAt(path);
  const id = useId();
  // The form may be drawn again at any time, as it is after a save.
  const [draft, setDraft] = useState<string | undefined>(undefined);
  const common = {
    name: path.join("."),
    title: `It takes ${acceptedBy(schema)}.`,
    "aria-invalid": found.some(({ tone }) => tone === "bad"),
    "aria-describedby": found.length > 0 ? id : undefined,
  };
  const choices =
    schema === pinField ? boardPins() : outline?.kind === "choice" ? outline.choices : [];
  const now = value ?? fallback;
  const offered = now === undefined || choices.includes(now as never) ? choices : [now, ...choices];

  const isWide =
    (!outline && choices.length === 0) || shown(now).length > 9 || path.at(-1)!.length > 14;

  const control =
    outline?.kind === "flag" ? (
      <input
        {...common}
        type="checkbox"
        checked={now === true}
        onChange={({ currentTarget }) => set(currentTarget.checked)}
      />
    ) : choices.length > 0 ? (
      <select
        {...common}
        value={shown(now)}
        onChange={({ currentTarget }) =>
          currentTarget.value
            ? set(offered.find((each) => shown(each) === currentTarget.value))
            : takeOff(path)
        }
      >
        {(now === undefined || (isOptional && fallback === undefined)) && (
          <option value="">{isOptional ? "not set" : "choose…"}</option>
        )}
        {offered.map((each) => (
          <option key={shown(each)} value={shown(each)}>
            {shown(each)}
          </option>
        ))}
      </select>
    ) : (
      <input
        {...common}
        value={draft ?? shown(value)}
        placeholder={
          fallback === undefined && !outline && !isOptional
            ? "with commas between"
            : shown(fallback)
        }
        spellcheck={false}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={({ currentTarget }) => {
          setDraft(undefined);
          set(typed(currentTarget.value));
        }}
        onBlur={() => setDraft(undefined)}
      />
    );
  return (
    <>
      <label class={isWide ? "field wide" : "field"}>
        <span>
          {path.at(-1)}
          {outline?.kind === "number" &&
          outline.unit &&
          !/(Mm|Ms|Percent|degrees)$/.test(path.at(-1)!)
            ? `, ${outline.unit}`
            : ""}
        </span>
        {control}
      </label>
      <Findings found={found} id={id} />
    </>
  );
}
