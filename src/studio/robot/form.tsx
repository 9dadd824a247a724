import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import {
  isRecord,
  oneOf,
  outlineOf,
  type Fields,
  type Outline,
  type Schema,
} from "../../base/schema.js";
import { isOwnDevice } from "../../devices/own-device.js";
import type { Path } from "../state/config-text.js";
import { tell } from "../state/notices.js";
import { change, putOn, takeOff, valueAt } from "./changes.js";
import { Field, Findings, type KeyProps } from "./field.js";
import { findingsAt } from "./findings.js";

/** The form for any part of the config, made from that part's schema. */

type Variants = Extract<Outline, { kind: "variants" }>;

export function propsOf(fields: Fields, within: unknown, path: Path, key: string): KeyProps {
  const field = fields[key] as Schema & { wrapped?: Schema; default?: unknown };
  return {
    path: [...path, key],
    schema: field.wrapped ?? field,
    value: valueAt(within, [key]),
    isOptional: !!field.wrapped,
    fallback: field.default,
  };
}

export function Key(props: KeyProps & { readonly title?: string; readonly isEntry?: boolean }) {
  const { path, schema, value, isOptional, fallback, isEntry, title = path.at(-1)! } = props;
  const outline = outlineOf(schema, value);
  if (outline?.kind === "named") return <Named {...props} title={title} entry={outline.entry} />;
  if (outline?.kind !== "object" && outline?.kind !== "variants") return <Field {...props} />;

  const canGo = isEntry || (isOptional && fallback === undefined);
  if (canGo && value === undefined) {
    return (
      <div class="part absent">
        <button type="button" onClick={() => putOn(path)}>
          Add {title.toLowerCase()}
        </button>
        <Findings found={findingsAt(path)} />
      </div>
    );
  }
  const remove = canGo && (
    <button
      type="button"
      class="quiet"
      aria-label={`Remove ${title}`}
      onClick={() => takeOff(path)}
    >
      Remove
    </button>
  );
  return (
    <Part title={title} depth={path.length} tool={remove}>
      {outline.kind === "variants" ? (
        <Variant {...props} outline={outline} />
      ) : (
        <Keys
          path={path}
          value={value}
          fields={isOwnDevice(value) ? value.type.config : outline.fields}
          showsAll={path.length > 2 || (!isEntry && fallback !== undefined)}
        />
      )}
    </Part>
  );
}

interface PartProps {
  readonly title: string;
  readonly depth: number;
  readonly tool?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Part({ title, depth, tool, children }: PartProps) {
  return (
    <div class="part" role="group" aria-label={title} data-depth={Math.min(depth, 3)}>
      <header>
        {depth === 1 ? <h3>{title}</h3> : <h4>{title}</h4>}
        {tool}
      </header>
      {children}
    </div>
  );
}

interface KeysProps {
  readonly path: Path;
  readonly value: unknown;
  readonly fields: Fields;
  /** Keys whose findings are shown elsewhere. */
  readonly others?: readonly string[];
  readonly showsAll?: boolean;
  readonly children?: ComponentChildren;
}

/** What is needed, set or wrong is in sight. The rest waits behind a button. */
export function Keys({ path, value, fields, others = [], showsAll, children }: KeysProps) {
  const [isOpen, setOpen] = useState(false);
  const all = Object.keys(fields).map((key) => propsOf(fields, value, path, key));
  const matters = (key: KeyProps): boolean =>
    !!showsAll || !key.isOptional || key.value !== undefined || findingsAt(key.path).length > 0;
  const rank = (key: KeyProps): number =>
    Number(key.isOptional) + Number(outlineOf(key.schema, key.value)?.kind === "object");
  const rest = all.filter((key) => !matters(key));
  return (
    <div class="fields">
      {children}
      {all
        .filter((key) => isOpen || matters(key))
        .sort((a, b) => rank(a) - rank(b))
        .map((key) => (
          <Key key={key.path.at(-1)} {...key} />
        ))}
      {path.length > 0 && (
        <Findings found={findingsAt(path, [...Object.keys(fields), ...others])} />
      )}
      {rest.length > 0 && (
        <button
          type="button"
          class="quiet show-more"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? "Fewer" : `${rest.length} more`}
        </button>
      )}
    </div>
  );
}

function Variant({
  path,
  value,
  outline: { tag, byTag },
}: KeyProps & { readonly outline: Variants }) {
  const chosen = valueAt(value, [tag]);
  const fields = (valueAt(byTag, [String(chosen)]) ?? {}) as Fields;
  function become(next: unknown): void {
    const kept = Object.entries(isRecord(value) ? value : {}).filter(([key]) =>
      Object.hasOwn(byTag[String(next)], key),
    );
    change(path, { [tag]: next, ...Object.fromEntries(kept) });
  }
  return (
    <Keys path={path} value={value} fields={fields} others={[tag]}>
      <Field
        path={[...path, tag]}
        schema={oneOf(...Object.keys(byTag))}
        value={chosen}
        set={become}
      />
    </Keys>
  );
}

function Named({
  path,
  value,
  title,
  entry,
}: KeyProps & { readonly title: string; readonly entry: Schema }) {
  const entries = Object.entries(isRecord(value) ? value : {});
  const [isAdding, setAdding] = useState(false);
  function add(event: SubmitEvent): void {
    event.preventDefault();
    const name = String(new FormData(event.currentTarget as HTMLFormElement).get("name"));
    if (entries.some(([taken]) => taken === name))
      return tell("bad", `There is a \`${name}\` already.`);
    putOn([...path, name]);
    setAdding(false);
  }
  const tool = (
    <button
      type="button"
      class="quiet"
      aria-label={`Add to ${title}`}
      aria-expanded={isAdding}
      onClick={() => setAdding(!isAdding)}
    >
      {isAdding ? "Cancel" : "+ Add"}
    </button>
  );
  return (
    <Part title={title} depth={path.length} tool={tool}>
      {isAdding && (
        <form class="adding" onSubmit={add}>
          <input
            name="name"
            aria-label="Its name in trees"
            placeholder="Its name in trees"
            required
            pattern="[a-z]\w{0,31}"
            title="A small letter, then letters, digits or underscores."
            ref={focus}
          />
          <button type="submit" class="primary">
            Add
          </button>
        </form>
      )}
      {entries.map(([name, each]) => (
        <Key key={name} path={[...path, name]} schema={entry} value={each} isEntry />
      ))}
      <Findings
        found={findingsAt(
          path,
          entries.map(([name]) => name),
        )}
      />
    </Part>
  );
}

const focus = (input: HTMLInputElement | null): void => input?.focus();
