import type { Direction, LeafDeclaration, PortDeclaration } from "../model.js";
import type { Attribute, Element } from "./elements.js";
import { NATIVES } from "./natives.js";

/** The tag for a port of each direction in `TreeNodesModel`. */
export const PORT_TAGS: Readonly<Record<Direction, string>> = {
  in: "input_port",
  out: "output_port",
  inout: "inout_port",
};

const DIRECTIONS = new Map<string, Direction>([
  ...Object.entries(PORT_TAGS).map(([direction, tag]) => [tag, direction as Direction] as const),
  ["bidirectional_port", "inout"],
]);

export type PortModel = Omit<PortDeclaration, "default"> & { readonly fallback?: Attribute };

/** C++ has many names for text and converts it to anything, so only these types are held to. */
function typeOf(name = ""): string | undefined {
  if (name === "bool") return name;
  return /^(?:unsigned|(?:unsigned )?(?:int|short|long)|u?int\d+(?:_t)?)$/.test(name)
    ? "int"
    : undefined;
}

export function portModels(model?: Element): PortModel[] {
  return (model?.children ?? []).flatMap(({ tag, attributes, span }) => {
    const [name, direction] = [attributes.get("name")?.value, DIRECTIONS.get(tag)];
    if (!name || !direction || name.startsWith("_")) return [];
    const fallback = attributes.get("default");
    const type = typeOf(attributes.get("type")?.value);
    return [{ name, direction, type, fallback: fallback?.value ? fallback : undefined, span }];
  });
}

/** A model's defaults are left out: as in BehaviorTree.CPP, those in the leaf's code apply. */
export function declaredLeaves(models: ReadonlyMap<string, Element>): LeafDeclaration[] {
  return [...models]
    .filter(([name, { tag }]) => (tag === "Action" || tag === "Condition") && !NATIVES.has(name))
    .map(([name, model]) => {
      const ports = portModels(model).map(({ fallback, ...port }) => port);
      return { name, ports, fromPalette: true, span: model.span };
    });
}
