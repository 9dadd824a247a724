import { formatSpan } from "../../base/span.js";
import { looksLikeEnum, meaningOf } from "../loose-text.js";
import type { Hindsight } from "../read-options.js";
import { nodeName } from "./calls.js";
import { isPort, type Attribute, type Element } from "./elements.js";
import { keyIn } from "./make.js";
import type { Version } from "./project.js";
import type { Constants } from "./variants.js";

/** An element with its attributes as they would be written by someone who knew all this. */
export function revised(
  element: Element,
  version: Version,
  { outputs, refused, numbered, enums }: Hindsight,
  constants: Constants,
  isCall: boolean,
): Element {
  const isAmong = (places: ReadonlySet<string> | undefined, { spanOf }: Attribute): boolean =>
    places?.has(formatSpan(spanOf())) ?? false;
  const all = [...element.attributes.values()];
  const enumNames = all.filter(({ value }) => looksLikeEnum(value));
  const isSwitch = /^Switch\d$/.test(nodeName(element) ?? "");
  const cases = enumNames.filter(({ name }) => isSwitch && name.startsWith("case_"));
  const asNumbers = enumNames.filter(
    (each) => isAmong(refused, each) || (isCall && isPort(each) && numbered?.has(each.value)),
  );
  // Only the first of a switch's cases may have been refused.
  if (cases.some((each) => asNumbers.includes(each))) asNumbers.push(...cases);
  const meaningInScript: Attribute["meaningOf"] = (name) => {
    const constant = constants.get(name);
    return constant ? meaningOf(constant.value) : enums?.has(name) ? name : undefined;
  };

  function revise(attribute: Attribute): Attribute {
    const key = isPort(attribute) ? keyIn(attribute) : undefined;
    // A call hands a constant on by itself, as in version 3 its text would name a key.
    const constant = key === undefined || isCall ? undefined : constants.get(key);
    if (constant) return { ...attribute, value: constant.value, spanOf: () => constant.span };
    const isKey = (version !== 4 && isAmong(outputs, attribute)) || asNumbers.includes(attribute);
    if (!isKey) return attribute;
    const span = attribute.spanOf();
    return { ...attribute, value: `{${attribute.value}}`, spanOf: () => span };
  }

  const attributes = all.map((each) => ({ ...revise(each), meaningOf: meaningInScript }));
  return { ...element, attributes: new Map(attributes.map((each) => [each.name, each])) };
}
