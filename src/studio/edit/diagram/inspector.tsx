import { useId, useRef, useState } from "preact/hooks";
import { ARROWS } from "../../../language/btc/operators.js";
import type { Direction } from "../../../language/model.js";
import { dialectOf } from "../../../language/source.js";
import { breakpoints } from "../../state/breakpoints.js";
import { drawn } from "../checking.js";
import { Described, ProblemMark, ProblemText, Tool } from "../parts.js";
import { amend, choosing, focusTree, make, remove, togglePause } from "./actions.js";
import { drawing, rowNumbers, type Row } from "./drawing.js";

interface FieldProps {
  readonly name: string;
  readonly sign?: string;
  readonly value: string;
  readonly hint?: string;
  readonly choices?: readonly string[];
  readonly isWide?: boolean;
  /** Returns whether the value was taken. */
  readonly commit: (value: string) => boolean;
}

/** It commits on Enter or on leaving. What is refused stays in it, to be put right. */
function Field({ name, sign, value, hint, choices, isWide, commit }: FieldProps) {
  const [draft, setDraft] = useState<string | undefined>(undefined);
  const isDropped = useRef(false);
  const list = useId();
  function finish(typed: string): boolean {
    const isTaken = isDropped.current || typed.trim() === value.trim() || commit(typed.trim());
    if (isTaken) setDraft(undefined);
    return isTaken;
  }
  return (
    <label class={isWide ? "wide" : ""}>
      <span>
        {name} <span aria-hidden="true">{sign}</span>
      </span>
      <input
        value={draft ?? value}
        placeholder={hint}
        list={choices && list}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        onFocus={() => (isDropped.current = false)}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onBlur={({ currentTarget }) => draft === undefined || finish(currentTarget.value)}
        onKeyDown={({ key, currentTarget }) => {
          isDropped.current = key === "Escape" || (key === "Enter" && finish(currentTarget.value));
          if (isDropped.current) focusTree();
        }}
      />
      {choices && (
        <datalist id={list}>
          {choices.map((choice) => (
            <option value={choice} />
          ))}
        </datalist>
      )}
    </label>
  );
}

function Ports({ row, isXml }: { readonly row: Row; readonly isXml: boolean }) {
  const { item, path, node } = row;
  const written = item.ports.filter(({ name }) => !isXml || name !== "name");
  const names = new Set([...(node?.ports ?? []), ...written].map(({ name }) => name));
  return (
    <>
      {[...names].map((name) => {
        const [port, given] = [
          node?.ports.find((each) => each.name === name),
          written.findLast((each) => each.name === name),
        ];
        const direction: Direction = port?.direction ?? given?.direction ?? "in";
        const choices =
          port?.type === "bool"
            ? ["true", "false"]
            : port?.choices?.map((choice) => (isXml ? choice : `"${choice}"`));
        return (
          <Field
            key={name}
            name={name}
            sign={isXml ? "=" : ARROWS[direction]}
            value={given?.value ?? ""}
            hint={port?.default ?? (port?.isNeeded ? "needed" : "optional")}
            choices={choices}
            isWide={(given?.value.length ?? 0) > 12}
            commit={(value) =>
              amend(
                row,
                value
                  ? { kind: "set-port", path, port: { name, direction, value } }
                  : { kind: "remove-port", path, name },
              )
            }
          />
        );
      })}
    </>
  );
}

/** A parent can become another of its kind, and keep its children. */
function KindChooser({ row: { item, path, node } }: { readonly row: Row }) {
  const { file, services } = drawn.value;
  const others = [...(services?.nodes(file).values() ?? [])].filter(
    ({ kind, mostChildren }) => kind === node?.kind && mostChildren > 0,
  );
  if (!node?.mostChildren)
    return (
      <h3>
        <code>{item.title}</code>
      </h3>
    );
  return (
    <select
      aria-label="Kind of node"
      value={item.title}
      onChange={({ currentTarget }) => make({ kind: "set-name", path, name: currentTarget.value })}
    >
      {others.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

export function Inspector({ row }: { readonly row: Row }) {
  const { file, services } = drawn.value;
  const { item, path, node, kind, problems } = row;
  const isNode = item.role === "node";
  const hasText = isNode
    ? item.names.length === 0 && !item.title.includes("{…}")
    : item.title.startsWith("else if");
  const description = node && services?.describeNode(file, node);
  const isVariable = isNode && item.names.length > 0 && !node && kind === "condition";
  const pauses = rowNumbers.value[drawing.value!.rows.indexOf(row)]?.some((number) =>
    breakpoints.value.has(number),
  );
  return (
    <section class="dock" aria-label="Selected node">
      <header>
        <KindChooser row={row} />
        {isNode && (
          <Tool name="Breakpoint" keys="B" isPressed={!!pauses} onUse={() => togglePause(row)} />
        )}
        {isNode && <Tool name="Wrap" keys="W" onUse={() => (choosing.value = "wrap")} />}
        <Tool
          name="Delete"
          keys="Delete"
          isOff={!isNode && !item.title.startsWith("else")}
          onUse={() => remove(row)}
        />
      </header>
      <div class="dock-body">
        {problems.map((problem) => (
          <div class="problem-bar">
            <ProblemMark severity={problem.severity} />
            <ProblemText problem={problem} onMended={focusTree} />
          </div>
        ))}
        <div class="port-fields">
          {(hasText || isVariable) && (
            <Field
              name="text"
              isWide
              value={item.title}
              commit={(text) => amend(row, { kind: "set-head", path, text })}
            />
          )}
          <Ports row={row} isXml={dialectOf(file) === "xml"} />
          {isNode && (
            <Field
              name="label"
              value={item.label ?? ""}
              hint="optional"
              commit={(label) => amend(row, { kind: "set-label", path, label })}
            />
          )}
        </div>
        {description && <Described {...description} />}
      </div>
    </section>
  );
}
