/** Elements are built here and never parsed from markup, so a name from a tree can only be text. */

type Attributes = Readonly<Record<string, string | number>>;
type Child = Node | string;

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function button(
  text: string,
  onClick: () => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", onClick);
  return element;
}

export function panel(title: string, tools: Child[], ...body: Child[]): HTMLElement {
  return html(
    "section",
    { class: `panel ${title.toLowerCase()}`, "aria-label": title },
    html("header", {}, html("h2", {}, title), ...tools),
    ...body,
  );
}

/** Leaves unchanged text alone, so that it can be selected while a run plays. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
