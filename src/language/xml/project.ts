import { MAX_DEPTH } from "../model.js";
import type { Span } from "../../base/span.js";
import { guessAt } from "../../base/advice.js";
import type { FileContents, Opener, Problems } from "../reader.js";
import { dialectOf } from "../source.js";
import { filled, parseElements, type Attribute, type Element } from "./elements.js";

/** `unsure`: nothing in the file says which. It is read as version 3, which had no format number. */
export type Version = 3 | 4 | "unsure";

export interface XmlTree {
  readonly id: string;
  readonly element: Element;
  readonly version: Version;
}

/** An XML file together with those that it includes. */
export interface XmlProject {
  readonly trees: Map<string, XmlTree>;
  /** The entries of `TreeNodesModel`, by ID. */
  readonly models: Map<string, Element>;
  /** Included files in other dialects. */
  readonly imports: FileContents["imports"];
  main?: Attribute;
}

const SECTIONS = ["BehaviorTree", "TreeNodesModel", "include"];
const TAGS_OF_3 = /^(?:SubTreePlus|SequenceStar|RetryUntilSuccesful|BlackboardCheck\w+)$/;
const TAGS_OF_4 =
  /^(?:Script\w*|Precondition|RunOnce|SequenceWithMemory|Async(?:Sequence|Fallback)|ParallelAll|TryCatch|Loop(?:Int|Bool|Double|String))$/;
const ATTRIBUTES_OF_3 = /^(?:__autoremap|__shared_blackboard|success_threshold)$/;
const ATTRIBUTES_OF_4 = /^(?:_autoremap|_\w+If|_while|_on[A-Z]\w+|_post|success_count)$/;

function uses(element: Element, tags: RegExp, attributes: RegExp): boolean {
  return (
    tags.test(element.tag) ||
    [...element.attributes.keys()].some((name) => attributes.test(name)) ||
    element.children.some((child) => uses(child, tags, attributes))
  );
}

function versionOf(root: Element, inherited: Version, problems: Problems): Version {
  const format = filled(root, "BTCPP_format");
  if (format?.value === "3") return 3;
  if (format && format.value !== "4") {
    const hint = "Espalier reads versions 3 and 4.";
    problems.error("xml-limit", format.spanOf(), "This format is not known.", hint);
  }
  if (format || uses(root, TAGS_OF_4, ATTRIBUTES_OF_4)) return 4;
  return uses(root, TAGS_OF_3, ATTRIBUTES_OF_3) ? 3 : inherited;
}

export function required(
  element: Element,
  name: string,
  problems: Problems,
): Attribute | undefined {
  const attribute = filled(element, name);
  if (attribute) return attribute;
  const message = `\`<${element.tag}>\` needs \`${name}\`.`;
  problems.error("missing-port", element.span, message, `Add \`${name}="..."\`.`);
  return undefined;
}

export function readProject(
  file: string,
  source: string,
  problems: Problems,
  open: Opener,
): XmlProject {
  const project: XmlProject = { trees: new Map(), models: new Map(), imports: [] };

  function rootOf(name: string, text: string): Element {
    const [root, extra] = parseElements(name, text, problems);
    if (root?.tag === "root" && !extra) return root;
    const span: Span = (extra ?? root)?.span ?? { file: name, line: 1, column: 1, length: 1 };
    const hint = 'Write `<root BTCPP_format="4"> <BehaviorTree ID="Main"> ... </root>`.';
    problems.giveUp("syntax", span, "A tree file holds one `<root>` element.", hint);
  }

  function include(element: Element, version: Version, depth: number): void {
    const path = required(element, "path", problems);
    const rosPackage = filled(element, "ros_pkg");
    if (depth > MAX_DEPTH) problems.tooDeep(element.span);
    if (rosPackage) {
      const hint = "Remove it, and give the path from this file's folder.";
      problems.error("import", rosPackage.span, "ROS packages are not searched.", hint);
    } else if (path && dialectOf(path.value) !== "xml") {
      project.imports.push({ path: path.value, span: path.spanOf() });
    } else if (path) {
      const included = open(path.value, path.spanOf());
      if (included) load(rootOf(included.file, included.source), version, depth + 1);
    }
  }

  function addTree(element: Element, version: Version): void {
    const id = filled(element, "ID")?.value ?? "main";
    const earlier = project.trees.get(id)?.element;
    if (earlier) {
      const message = `This \`${id}\` is never used: a later tree with that ID replaces it.`;
      problems.warning("repeated-tree", earlier.span, message, "Rename or remove one of them.");
    }
    project.trees.set(id, { id, element, version });
  }

  function load(root: Element, inherited: Version, depth: number): void {
    const version = versionOf(root, inherited, problems);
    const section = (tag: string): Element[] => root.children.filter((each) => each.tag === tag);
    project.main ??= filled(root, "main_tree_to_execute");
    for (const element of section("include")) include(element, version, depth);
    for (const element of section("BehaviorTree")) addTree(element, version);
    for (const model of section("TreeNodesModel").flatMap(({ children }) => children)) {
      const id = required(model, "ID", problems);
      if (id) project.models.set(id.value, model);
    }
    for (const { tag, span } of root.children.filter((each) => !SECTIONS.includes(each.tag))) {
      if (problems.isFull) break;
      const hint = guessAt(tag, SECTIONS) ?? "Nodes belong inside a `<BehaviorTree>`.";
      problems.warning("ignored-element", span, `\`<${tag}>\` is ignored here.`, hint);
    }
  }

  load(rootOf(file, source), "unsure", 0);
  return project;
}
