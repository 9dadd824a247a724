import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { NodeKind } from "../../../compiler/tree-map.js";
import { EVERYDAY, type Template } from "../../../editing/templates.js";
import { Prose } from "../../parts/prose.js";
import { drawn } from "../checking.js";
import { Tool } from "../parts.js";
import { add, choosing, focusTree } from "./actions.js";
import { drag } from "./dragging.js";
import { selected } from "./drawing.js";
import { gapAt, placeToAdd } from "./gaps.js";

const GROUPS: Readonly<Record<NodeKind, string>> = {
  action: "Actions",
  condition: "Conditions",
  composite: "Composites",
  decorator: "Decorators",
  subtree: "Yours",
};

function groupOf({ name, kind, node }: Template): string {
  if (node && node.origin !== "built-in") return "Yours";
  return EVERYDAY.includes(name) ? "Everyday" : GROUPS[kind];
}

function grouped(templates: readonly Template[], query: string): [string, Template[]][] {
  if (query) {
    const rank = ({ name }: Template): number =>
      name.toLowerCase().indexOf(query) + name.length / 100;
    const found = templates.filter(({ name }) => name.toLowerCase().includes(query));
    return [
      [
        found.length > 0 ? "Found" : "No node has that in its name",
        found.sort((a, b) => rank(a) - rank(b)),
      ],
    ];
  }
  const ordered = templates.toSorted((a, b) => EVERYDAY.indexOf(a.name) - EVERYDAY.indexOf(b.name));
  return [...new Set(["Everyday", "Yours", ...Object.values(GROUPS)])]
    .map((title): [string, Template[]] => [
      title,
      ordered.filter((template) => groupOf(template) === title),
    ])
    .filter(([, members]) => members.length > 0);
}

const STEPS: Readonly<Record<string, number>> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
};

/** The palette's many buttons are one stop for Tab, and the arrows go among them. */
function stepAmongChips(event: KeyboardEvent): void {
  const chips = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(".box")];
  const index = chips.indexOf(event.target as HTMLElement);
  if (!STEPS[event.key] || (index < 0 && event.key !== "ArrowDown")) return;
  event.preventDefault();
  chips[index + STEPS[event.key]]?.focus();
}

export function Palette() {
  const { file, services } = drawn.value;
  const purpose = choosing.value;
  const [query, setQuery] = useState("");
  const search = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (purpose && search.current!.focus()), [purpose]);

  const all = useMemo(() => services?.palette(file) ?? [], [services, file]);
  const wraps = purpose === "wrap";
  const groups = grouped(
    all.filter(({ closing }) => closing || !wraps),
    query.trim().toLowerCase(),
  );
  const place = placeToAdd(selected.value);
  const heading = wraps
    ? `Wrap \`${selected.value?.item.title}\` in`
    : `Add ${place?.side} \`${place?.row.item.title}\``;

  function choose(template?: Template): void {
    if (!template) return;
    add(template, wraps || !place ? undefined : gapAt(place.row, place.side));
    setQuery("");
  }

  function helpFor({ node, opening }: Template): string {
    const notes = node && services?.describeNode(file, node)?.notes;
    return (
      notes?.map(({ heading, text }) => (heading ? `${heading}: ${text}` : text)).join("\n") ||
      opening
    );
  }

  function close(): void {
    choosing.value = undefined;
    focusTree();
  }

  function onKeyInSearch(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    choose(groups[0][1][0]);
  }

  return (
    <section class="dock" aria-label="Palette" onKeyDown={stepAmongChips}>
      <header>
        <h3>
          <Prose text={heading} />
        </h3>
        <input
          ref={search}
          type="search"
          aria-label="Find a node"
          placeholder="Find a node"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={onKeyInSearch}
        />
        {purpose && <Tool name="Close the palette" keys="Escape" icon="close" onUse={close} />}
      </header>
      <div class="dock-body">
        {groups.map(([title, templates]) => (
          <div class="chips" role="group" aria-label={title} key={title}>
            <h4>{title}</h4>
            {templates.map((template) => (
              <button
                key={template.name}
                type="button"
                tabindex={template === groups[0][1][0] ? 0 : -1}
                class={`box ${template.kind}`}
                onPointerEnter={({ currentTarget }) => (currentTarget.title = helpFor(template))}
                onPointerDown={(event) =>
                  wraps || drag(event, template.name, (gap) => add(template, gap))
                }
                onClick={() => choose(template)}
              >
                {template.name}
              </button>
            ))}
          </div>
        ))}
      </div>
    </section>
  );
}
