export interface Fence {
  readonly page: string;
  /** The line of its opening backquotes. */
  readonly line: number;
  readonly language: string;
  readonly text: string;
}

const FENCE = /^ *```(.*?)\r?\n(.*?)^ *```/gms;

export function fencesOf(page: string, markdown: string): Fence[] {
  return [...markdown.matchAll(FENCE)].map(({ 1: language, 2: text, index }) => ({
    page,
    line: markdown.slice(0, index).split("\n").length,
    language,
    text,
  }));
}

/** Those that stay in the project, pictures included. */
export function linksOf(markdown: string): string[] {
  const links = markdown.replace(FENCE, "").matchAll(/\]\((?!https?:)([^)]*)\)/g);
  return Array.from(links, ([, link]) => link);
}

/** The headings, as GitHub spells them after a `#`. */
export function anchorsOf(markdown: string): string[] {
  const headings = markdown.replace(FENCE, "").matchAll(/^#+ (.*)$/gm);
  return Array.from(headings, ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
