import { useLayoutEffect, useRef } from "preact/hooks";

/** Puts one of the viewer's parts, which make their own elements, among the studio's. */
export function Mounted({ element }: { readonly element: Element }) {
  const place = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => place.current!.replaceChildren(element), [element]);
  return <div class="mounted" ref={place} />;
}
