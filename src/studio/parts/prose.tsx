/** A message, with what it has between backticks set as code. */
export function Prose({ text }: { readonly text: string }) {
  return (
    <>
      {text.split(/`([^`\n]+)`/).map((piece, place) => (place % 2 ? <code>{piece}</code> : piece))}
    </>
  );
}
