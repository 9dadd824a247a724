import { basename } from "pathe";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../../base/words.js";
import { startOfLine } from "../../../editing/text.js";
import { readable } from "../../state/files.js";
import { Tool } from "../parts.js";
import { endReferences, goTo, references } from "./commands.js";

type Found = NonNullable<typeof references.value>;

const ROLES = { defines: "defined", writes: "set", uses: "" };

/** Where a name is, under the text. */
export function References() {
  const found = references.value;
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current?.querySelector("button")?.focus(), [found]);
  if (!found) return null;
  return (
    <section
      class="references"
      aria-label="References"
      onKeyDown={({ key }) => key === "Escape" && endReferences()}
    >
      <header>
        <span>
          <code>{found.name}</code> is in {counted(found.places.length, "place")}
        </span>
        <Tool name="Close" keys="Escape" icon="close" onUse={endReferences} />
      </header>
      <ul ref={list}>
        {found.places.map((place) => (
          <Reference place={place} />
        ))}
      </ul>
    </section>
  );
}

function Reference({ place }: { readonly place: Found["places"][number] }) {
  const { file, from, to, role } = place;
  const source = readable.peek().get(file) ?? "";
  return (
    <li>
      <button type="button" class="quiet" title={file} onClick={() => goTo(place)}>
        <b>
          {basename(file)}:{source.slice(0, from).split("\n").length}
        </b>{" "}
        <code>
          {source.slice(startOfLine(source, from), from).trimStart()}
          <mark>{source.slice(from, to)}</mark>
          {source.slice(to).split("\n", 1)[0]}
        </code>{" "}
        {ROLES[role]}
      </button>
    </li>
  );
}
