import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import ts from "typescript";
import { CRUISE_SPEED, type Guards } from "../guards.js";

/** Each makes ES5 that defines `global.step`, which reads `r.d` and sets `r.l` and `r.m`. */
export const BASELINES: Record<string, (workload: Guards) => string> = {
  "plain if/else": plainIfElse,
  "object tree": objectTree,
  "behaviortree 2.1.0": npmBehaviorTree,
};

const ROBOT = "global.r = { d: 0, l: 0, m: 0, t: 0 };";
const drive = (speed: number): string => `r.l = r.m = ${speed};`;

function plainIfElse({ rules }: Guards): string {
  const tests = rules.map(({ limit, speed }) => `if (r.d < ${limit}) { ${drive(speed)} } else `);
  // Espruino goes a level down its stack for each `else if`, so a long chain is cut into runs.
  const run = 32;
  const runs = Array.from({ length: Math.ceil(tests.length / run) }, (_, index) => {
    const isLast = (index + 1) * run >= tests.length;
    const last = isLast ? drive(CRUISE_SPEED) : `global.f${index + 1}();`;
    const name = index ? `f${index}` : "step";
    const chain = tests.slice(index * run, (index + 1) * run).join("");
    return `global.${name} = function () { ${chain}{ ${last} } };`;
  });
  return ROBOT + runs.join("\n");
}

/** As tutorials write it: an object for each node, and no halting. */
function objectTree({ rules }: Guards): string {
  const composite = (name: string, goOn: number): string => `
    function ${name}(children) { this.children = children; }
    ${name}.prototype.tick = function () {
      for (var i = 0; i < this.children.length; i++) {
        var status = this.children[i].tick();
        if (status !== ${goOn}) return status;
      }
      return ${goOn};
    };`;
  const action = (speed: number): string => `new Leaf(function () { ${drive(speed)} return 2; })`;
  const branches = rules.map(
    ({ limit, speed }) =>
      `new Sequence([new Leaf(function () { return r.d < ${limit} ? 1 : 0; }), ${action(speed)}])`,
  );
  return `${ROBOT}
    ${composite("Sequence", 1)}
    ${composite("Fallback", 0)}
    function Leaf(tick) { this.tick = tick; }
    var root = new Fallback([${branches.join()}, ${action(CRUISE_SPEED)}]);
    global.step = function () { root.tick(); };`;
}

/** Its `Selector` resumes at a running child, so the drives succeed, to keep the guards in view. */
function npmBehaviorTree({ rules }: Guards): string {
  const task = (body: string): string => `new Task({ run: function () { ${body} } })`;
  const action = (speed: number): string => task(`${drive(speed)} return true;`);
  const branches = rules.map(
    ({ limit, speed }) =>
      `new Sequence({ nodes: [${task(`return r.d < ${limit};`)}, ${action(speed)}] })`,
  );
  return `${ROBOT}
    ${adaptedLibrary()}
    var tree = new BehaviorTree({
      tree: new Selector({ nodes: [${branches.join()}, ${action(CRUISE_SPEED)}] }),
      blackboard: r
    });
    global.step = function () { tree.step(); };`;
}

/** Native where Espruino has the means, so that the library is not slowed by helpers. */
const STAND_INS = `
  function Symbol(name) { return name; }
  var __assign = Object.assign;
  function __extends(child, parent) { child.prototype = Object.create(parent.prototype); }
  function __rest(source, taken) {
    var rest = {};
    for (var key in source) if (taken.indexOf(key) < 0) rest[key] = source[key];
    return rest;
  }
  function __spreadArray(to, from) { return to.concat(from); }`;

/** The package's bundle does not load on Espruino, but the sources in its source map can be made to. */
function adaptedLibrary(): string {
  const bundle = readFileSync(createRequire(import.meta.url).resolve("behaviortree"), "utf8");
  const map = JSON.parse(Buffer.from(bundle.split("base64,").pop()!, "base64").toString()) as {
    sources: string[];
    sourcesContent: string[];
  };
  const modules = [
    "constants",
    "Node",
    "Task",
    "BehaviorTree",
    "BranchNode",
    "Selector",
    "Sequence",
  ];
  const script = modules
    .map(
      (name) => map.sourcesContent[map.sources.findIndex((path) => path.endsWith(`/${name}.js`))],
    )
    .join("\n")
    .replace(/^import .*$|^export (default )?/gm, "");
  const compilerOptions = { target: ts.ScriptTarget.ES5, noEmitHelpers: true };
  // The minifier moves function declarations up.
  return STAND_INS + ts.transpileModule(script, { compilerOptions }).outputText;
}
