import { Limit, Slot } from "../runtime/abi.js";
import type { Leaf, PortType } from "../runtime/leaf.js";
import { TOKENISE } from "../backends/emit-js.js";
import type { Layout } from "./shape.js";

export interface InputSlot {
  readonly name: string;
  readonly type: PortType;
  /** Holds the value, or for a `ref` its number among the refs. */
  readonly slot: number;
}

export interface OutputSlot extends InputSlot {
  /** Holds a `Wrote`. */
  readonly wrote: number;
}

/** Where a leaf's ports are passed. Every use of every leaf shares these slots. */
export function portSlots(
  leaf: Leaf,
  { firstArgument }: Layout,
): { inputs: InputSlot[]; outputs: OutputSlot[] } {
  let next = firstArgument;
  return {
    inputs: Object.entries(leaf.inputs ?? {}).map(([name, { type }]) => ({
      name,
      type,
      slot: next++,
    })),
    outputs: Object.entries(leaf.outputs ?? {}).map(([name, { type }]) => ({
      name,
      type,
      slot: next++,
      wrote: next++,
    })),
  };
}

const READ: Record<PortType, (word: string) => string> = {
  int: (word) => word,
  bool: (word) => `!!${word}`,
  symbol: (word) => `y[${word}]`,
  ref: (word) => `f[${word}]`,
};

/** Each stores `v`, and sets `wrote` to whether it is of the right type. */
const WRITE: Record<PortType, (word: string, wrote: string) => string> = {
  int: (word, wrote) => `${wrote}=(${word}=v|0)===v`,
  // On Espruino the value of an assignment is read back from the pool, where true is 1.
  bool: (word, wrote) => `${word}=!!v,${wrote}=!!v===v`,
  symbol: (word, wrote) =>
    `typeof v=="string"&&y.indexOf(v)<0&&y.length<n&&y.push(v),${wrote}=(${word}=y.indexOf(v))>=0`,
  ref: (word, wrote) => `f[${word}]=v,${wrote}=1`,
};

/** What a function may take from a leaf's context, apart from its inputs. */
export type Member = "state" | "robot" | "drive" | `outputs.${string}`;

/** How the build has rewritten a `tick` or `test` that uses its context plainly. */
export interface Unwrapped {
  /** Its arguments. */
  readonly inputs: readonly string[];
  /** If there are any, it is now a function that takes these and returns the real one. */
  readonly members: readonly Member[];
  /** It returns the value of this output, as its status is always the same. */
  readonly result?: { readonly output: string; readonly status: number };
}

/** Expressions for functions in machine code that do what the JavaScript here would. */
export interface MachineGlue {
  readonly isInUse: string;
  readonly setters: ReadonlyMap<string, string>;
  readonly drive?: string;
  /** Calls the unwrapped function that it is given. */
  readonly call?: string;
}

interface GlueOptions {
  /** For the desk: `outputs.x = 1` throws, where it would write nothing in silence. */
  readonly frozen?: boolean;
  readonly unwrapped?: Unwrapped;
  readonly machine?: MachineGlue;
}

/**
 * ES5 source of a function that is a `Binder` once the leaf is bound as its first argument. It is
 * generated, since a loop over the ports would cost Espruino three times as much on every call, and
 * it is one function, since Espruino copies a chain of scopes on every call too.
 * A function that is one `return` takes a quicker way through the interpreter.
 *
 * Its names: `d` the leaf, `m` the pool, `c` the calls, `r` the robot, `f` the refs, `y` the texts
 * and `n` their limit, `x` the leaf's context, `i` its inputs, `t` its `tick` or `test`, `v`
 * an output's value.
 */
export function binderSource(leaf: Leaf, layout: Layout, options: GlueOptions = {}): string {
  const { frozen, unwrapped, machine } = options;
  const { inputs, outputs } = portSlots(leaf, layout);
  const orScript = (native: string | undefined, script: string): string =>
    native ? `${machine!.isInUse}?${native}:${script}` : script;

  const read = inputs.map((input) => `i${member(input.name)}=${valueOf(input)},`).join("");
  const setters = outputs.map(({ name, type, slot, wrote }) => {
    const script = `function(v){${TOKENISE}return ${WRITE[type](word(slot), word(wrote))}}`;
    return `${JSON.stringify(name)}:${orScript(machine?.setters.get(name), script)}`;
  });
  const drive = `${word(Slot.Asked)}=(${word(Slot.A)}=a|0)===a&&(${word(Slot.B)}=b|0)===b`;
  const context = [
    "inputs:i",
    frozen ? `outputs:Object.freeze({${setters.join(",")}})` : `outputs:{${setters.join(",")}}`,
    "robot:r",
    leaf.setup && "state:d.setup(r)",
    leaf.drives && `drive:${orScript(machine?.drive, `function(a,b){return ${drive}}`)}`,
  ];

  const start = leaf.start ? `function(){return ${read}d.start(x)}` : "0";
  const end = leaf.end ? `function(){d.end(x,${word(Slot.A)})}` : "0";
  const wrapped = read ? `function(){${TOKENISE}return ${read}t(x)}` : "t.bind(d,x)";
  const tick = unwrapped
    ? orScript(
        machine?.call && `${machine.call}.bind(0,t)`,
        unwrappedCall(unwrapped, inputs, outputs),
      )
    : wrapped;

  const members = unwrapped?.members.map(pathTo).join(",");
  const locals = [
    "i={}",
    unwrapped?.result && "v",
    outputs.some(({ type }) => type === "symbol") && `n=y.length+${Limit.NewTexts}`,
    `x={${context.filter(Boolean).join(",")}}`,
    `t=d.${leaf.test ? "test" : "tick"}${members ? `(${members})` : ""}`,
  ];
  const body = `var ${locals.filter(Boolean).join(",")};c.push(${start},${tick},${end})`;
  return `function(d,m,c,r,f,y){${body}}`;
}

function unwrappedCall(
  { inputs, result }: Unwrapped,
  slots: readonly InputSlot[],
  outputs: readonly OutputSlot[],
): string {
  if (inputs.length === 0 && !result) return "t";
  const call = `t(${inputs.map((input) => valueOf(slots.find(({ name }) => name === input)!)).join()})`;
  if (!result) return `function(){${TOKENISE}return ${call}}`;
  const { slot, wrote } = outputs.find(({ name }) => name === result.output)!;
  // Not through the setter: Espruino never frees the scope of a function whose argument throws.
  const write = WRITE.int(word(slot), word(wrote));
  return `function(){${TOKENISE}return v=${call},${write},${result.status}}`;
}

const word = (slot: number): string => `m[${slot}]`;

const valueOf = ({ type, slot }: InputSlot): string => READ[type](word(slot));

function pathTo(taken: Member): string {
  const output = /^outputs\.(.*)/s.exec(taken);
  return output ? `x.outputs${member(output[1])}` : `x.${taken}`;
}

function member(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}
