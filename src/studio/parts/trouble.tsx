import type { ComponentChildren } from "preact";
import { TreeError } from "../../base/errors.js";
import type { Span } from "../../base/span.js";
import { counted } from "../../base/words.js";
import { openFile, reveal } from "../state/view.js";
import { pathOf } from "../state/workspace.js";
import { Callout } from "./callout.js";

function placeOf({ file, line }: Span): string {
  return pathOf(file) === openFile.value ? `Line ${line}` : `${pathOf(file)}, line ${line}`;
}

/** An error in a few words. For a mistake in a file, it leads to the first. */
export function Trouble({
  error,
  after = "",
  children,
}: {
  readonly error: Error;
  readonly after?: string;
  readonly children?: ComponentChildren;
}) {
  const [first, ...rest] = error instanceof TreeError ? error.diagnostics : [];
  const more = rest.length > 0 ? `, and ${counted(rest.length, "more mistake")}` : "";
  const text = first
    ? `${placeOf(first.span)}: ${first.message.replace(/\.$/, "")}${more}.`
    : error.message;
  return (
    <Callout tone="bad" text={`${text} ${after}`}>
      {first && (
        <button type="button" onClick={() => reveal(first.span)}>
          Show
        </button>
      )}
      {children}
    </Callout>
  );
}
