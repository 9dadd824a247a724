/** Makes text safe between the tags, or in an attribute, of HTML or XML. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\uFFFE\uFFFF]/g, "\uFFFD");
}
