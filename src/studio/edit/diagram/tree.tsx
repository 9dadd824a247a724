import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { ARROWS } from "../../../language/btc/operators.js";
import { STATUS_MARKS } from "../../../views/marks.js";
import { guideClasses } from "../../../views/page/tree-row.js";
import { breakpoints } from "../../state/breakpoints.js";
import { ProblemMark } from "../parts.js";
import { carried, focusRequest, focusTree, make, select, togglePause } from "./actions.js";
import { drag, target } from "./dragging.js";
import { rowNumbers, rowStatuses, selected, type Row } from "./drawing.js";
import { onKeyInRow } from "./keys.js";

/** `isStale`: the rows are of an earlier text, and only keep the picture from vanishing. */
export function Tree({
  rows,
  isStale,
}: {
  readonly rows: readonly Row[];
  readonly isStale: boolean;
}) {
  const list = useRef<HTMLDivElement>(null);
  const [chosen, request, dropOn] = [selected.value, focusRequest.value, target.value];
  const answered = useRef(request);
  useLayoutEffect(() => {
    const element = list.current!.querySelector<HTMLElement>('[tabindex="0"]');
    if (chosen) element?.scrollIntoView({ block: "nearest" });
    if (request !== answered.current) element?.focus({ preventScroll: true });
    answered.current = request;
  }, [chosen?.path.join(), request]);
  return (
    <div class="diagram tree" role="tree" aria-label="Nodes" inert={isStale} ref={list}>
      {rows.map((row, index) => (
        <RowView
          key={index}
          row={row}
          index={index}
          isSelected={row === chosen}
          isTabStop={row === (chosen ?? rows[0])}
          state={
            row === dropOn?.row ? `drop-${dropOn.side}` : row === carried.value ? "carried" : ""
          }
        />
      ))}
    </div>
  );
}

interface RowProps {
  readonly row: Row;
  readonly index: number;
  readonly isSelected: boolean;
  readonly isTabStop: boolean;
  readonly state: string;
}

function RowView({ row, index, isSelected, isTabStop, state }: RowProps) {
  const { item, path, kind, continues, problems } = row;
  const status = useComputed(() => rowStatuses.value[index] ?? "idle").value;
  const pauses = useComputed(() =>
    rowNumbers.value[index]?.some((number) => breakpoints.value.has(number)),
  ).value;
  // Each edit makes every row anew, and few of them differ.
  const wording = JSON.stringify(
    [item.role, item.label, item.title, item.ports],
    ["name", "direction", "value"],
  );
  const caption = useMemo(() => <Caption item={item} />, [wording]);
  const guides = useMemo(
    () => guideClasses(continues).map((guide) => <span class={guide} />),
    [continues.join()],
  );
  const worst = problems.find(({ severity }) => severity === "error") ?? problems.at(0);

  function press(event: PointerEvent): void {
    if (item.role !== "node" || path.length <= 2) return;
    drag(event, item.title, (gap) => make({ kind: "move", path, gap }) && focusTree(), path);
  }

  return (
    <div
      class={`row ${kind === "tree" ? "heading" : kind} ${state}`}
      role="treeitem"
      aria-level={path.length}
      aria-selected={isSelected}
      tabindex={isTabStop ? 0 : -1}
      data-row={index}
      data-status={status}
      onFocus={() => isSelected || select(row)}
      onKeyDown={(event) => onKeyInRow(event, row)}
    >
      <span
        class="pause"
        title="Breakpoint (B)"
        aria-hidden="true"
        onClick={() => item.role === "node" && togglePause(row)}
      >
        {pauses && <span class="breakpoint" />}
      </span>
      {guides}
      <span class="box" onPointerDown={press}>
        {item.role === "node" && (
          <span class="mark" title={status} aria-hidden="true">
            {STATUS_MARKS[status]}
          </span>
        )}
        {caption}
      </span>
      {worst && <ProblemMark severity={worst.severity} />}
      <span class="word">
        {status !== "idle" && status}
        {pauses && " breakpoint"}
      </span>
    </div>
  );
}

function Caption({ item }: Pick<Row, "item">) {
  const ports =
    item.role === "node"
      ? item.ports.filter(({ name, direction }) => direction || name !== "name")
      : [];
  return (
    <span class="caption">
      {item.role === "tree" && <span class="soft">tree </span>}
      {item.label !== undefined && item.role === "node" && <span class="label">{item.label} </span>}
      <span class="name">{item.title}</span>
      {ports.map(({ name, direction, value }) => (
        <>
          {" "}
          <span class="port">
            {name} {direction ? ARROWS[direction] : "="} <b>{value}</b>
          </span>
        </>
      ))}
    </span>
  );
}
