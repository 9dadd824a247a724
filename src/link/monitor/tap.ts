import type { CompiledTree } from "../../compiler/compile.js";
import { portSlots } from "../../compiler/leaf-glue.js";
import { layoutOf, type RobotShape } from "../../compiler/shape.js";
import type { Board } from "../../chips/board.js";
import { Call, Mode, Phase, Slot } from "../../runtime/abi.js";
import type { Leaf } from "../../runtime/leaf.js";

/** The tap's log is text: each entry is one of these marks, then numbers with commas between. */
export const enum Mark {
  /** The words of the pool. */
  Keyframe = "K",
  /** The clock's step since the last tick. All but a keyframe and `Set` belong to the last tick. */
  Tick = ";",
  /** A reading's slot and its value. */
  Read = "r",
  /** A call's number; then, unless they are as last time, its result and its `answerSlots`. */
  Leaf = "c",
  Drive = "d",
  Output = "o",
  Finish = "f",
  /** A slot and its value. */
  Set = "s",
  /** A node's number, then the message as base64 in brackets. */
  Fault = "!",
}

/** The global through which the host reaches the tap. */
export const TAP = "$M";

/** Pieces are counted from 0, which begins a new log. `more` says that another is waiting. */
export type TapReply = [count: number, piece: string, more: boolean, tickMicros: number];

/** With no request for this long, or up to twice that, the tap takes itself out. */
export const IDLE_MS = 5000;
/** With its framing, a piece fits the smallest board's 128 bytes of output, so `print` never waits. */
const PIECE = 72;
const LONGEST_FAULT = 120;

/** Espruino variables, as measured on the RP2040 and rounded up, with some left for the tick. */
const VARIABLES = { tap: 500, perLeafUse: 45, perCharacter: 1 / 8 };

/** The length at which the log is full. */
function logRoom({ variables }: Board): number {
  return variables < 4000 ? 400 : 1600;
}

/** How many of the board's variables the tap needs. */
export function tapVariables({ manifest }: CompiledTree, board: Board): number {
  const log = (logRoom(board) + 4 * manifest.words) * VARIABLES.perCharacter;
  return Math.ceil(VARIABLES.tap + VARIABLES.perLeafUse * manifest.uses.length + log);
}

/** The slots in which a leaf leaves its motor request and its outputs. */
export function answerSlots(leaf: Leaf, shape: RobotShape): number[] {
  const { outputs } = portSlots(leaf, layoutOf(shape));
  const request = leaf.drives ? [Slot.Asked, Slot.A, Slot.B] : [];
  return [...request, ...outputs.flatMap(({ slot, wrote }) => [wrote, slot])];
}

/**
 * The body of a function that puts a tap on a board's running tree. The tap logs into a string of
 * bounded length, and prints a part of it when asked: never more than the board can send without
 * waiting. When the log is full it leaves ticks out, and takes up again with a keyframe.
 *
 * It is generated so that each tick runs as few statements as can be. Its names: `m` the pool,
 * `c` the calls and `g` what they were, `s` the tree's step, `l` the log, `n` its pieces sent,
 * `o` whether it is logging, `p` the last clock, `q` the last inputs and answers, `b` and `e` when the tick began
 * and ended, `h` whether the host has been heard from, and `u` the fault as a log entry.
 */
export function tapSource({ shape, manifest }: CompiledTree, board: Board): string {
  const room = logRoom(board);
  const words = (slots: number[]) => slots.map((slot) => `+","+m[${slot}]`).join("");
  const read = (slot: number) => `"${Mark.Read}${slot},"`;
  const readings = shape.sensors.map(({ slot, stale }) =>
    stale
      ? `if(!m[${stale.ageSlot}])l+=${read(slot)}+m[${slot}];`
      : `if(q[-${slot}]!==m[${slot}])l+=${read(slot)}+(q[-${slot}]=m[${slot}]);`,
  );
  const leaves = [...shape.leaves.values()];
  const answers = [...new Set(manifest.uses)].map(
    (leaf) => `${leaf}:function(){return ""${words(answerSlots(leaves[leaf], shape))}}`,
  );
  const logCall = (call: Call, entry: string) =>
    `c[${call}]=function(){g[${call}]();e=N();if(o)l+=${entry}};`;
  const onEvent = (method: string, parameters: string, after: string) =>
    `machine.${method}=function(${parameters}){var w=o;o=0;G.${method}(${parameters});${after}};`;

  return `
    var m=pool,l="",n=0,o,p,q,b=0,e=0,N=Date.now,s,h=1,c=machine.calls,g=c.slice(),
      G={start:machine.start,stop:machine.stop,fail:machine.fail};
    function u(){
      var f=machine.fault;
      return f?"${Mark.Fault}"+f.node+"("+btoa((""+f.error).substr(0,${LONGEST_FAULT}))+")":""
    }
    function T(t){
      if(!o||l.length>${room}){
        if(!(o=l.length<${room / 2}&&m[${Slot.Mode}]!=${Mode.Halting}))return s(t);
        l+="${Mark.Keyframe}"+new Int32Array(m.buffer,0,${manifest.words}).join()+u();
        p=m[${Slot.Clock}];q={}
      }
      l+="${Mark.Tick}"+(-p+(p=t|0));
      ${readings.join("")}
      b=N();t=s(t);e=N();
      return t
    }
    function L(k,a){
      var r=g[k]();
      e=N();
      if(o){a=","+(r+1|0)+a();l+="${Mark.Leaf}"+k+(a==q[k]?"":q[k]=a)}
      return r
    }
    function H(){var x=machine.swapStep(T);if(x!==T)machine.swapStep(x);return x===T}
    var A={${answers.join()}},U=${JSON.stringify(manifest.uses)};
    for(var k=${Call.FirstLeaf};k<c.length;k++){
      if(c[k])c[k]=L.bind(0,k,A[U[(k-${Call.FirstLeaf})/${Phase.Count}|0]]);
    }
    ${logCall(Call.Drive, `"${Mark.Drive}"+m[${Slot.Left}]${words([Slot.Right])}`)}
    ${logCall(Call.Output, `"${Mark.Output}"+m[${Slot.A}]${words([Slot.B])}`)}
    ${logCall(Call.Finish, `"${Mark.Finish}"`)}
    ${onEvent("start", "x,y", "")}
    ${onEvent("stop", "", "")}
    ${onEvent("fail", "x", "if(w)l+=u()")}
    s=machine.swapStep(T);
    global.${TAP}=function(x){
      if(x){l="";o=n=0}
      h=1;
      if(H())send([n++,l.substr(0,${PIECE}),l.length>${PIECE},(e-b)*1000|0]);
      l=l.substr(${PIECE})
    };
    var I=setInterval(function(){if(h)h=0;else ${TAP}.off()},${IDLE_MS});
    ${TAP}.note=function(k){if(o)l+="${Mark.Set}"+k+","+m[k]};
    ${TAP}.off=function(){
      k=${Call.FirstLeaf};
      if(H()){machine.swapStep(s);k=c.length}
      while(--k)c[k]=g[k];
      Object.assign(machine,G);
      clearInterval(I);
      delete global.${TAP}
    }`.replace(/\n\s*/g, "");
}
