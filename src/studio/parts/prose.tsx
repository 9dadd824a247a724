import { inPageTerms } from "./wording.js";

/** A message in the page's terms, with what it has between backticks set as code. */
export function Prose({ text }: { readonly text: string }) {
  const pieces = inPageTerms(text).split(/`([^`\n]+)`/);
  return <>{pieces.map((piece, place) => (place % 2 ? <code>{piece}</code> : piece))}</>;
}
