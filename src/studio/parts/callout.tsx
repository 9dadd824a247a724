import type { ComponentChildren } from "preact";
import type { Notice } from "../state/notices.js";
import { Prose } from "./prose.js";

export const TONE_MARKS = { good: "✓", bad: "✗", caveat: "!" } as const;

/** A message with a mark for its tone, and buttons after it. */
export function Callout({
  tone,
  text,
  children,
}: Notice & { readonly children?: ComponentChildren }) {
  return (
    <div class={`callout ${tone}`}>
      <span class="tone-mark" aria-hidden="true">
        {TONE_MARKS[tone]}
      </span>
      <p>
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}
