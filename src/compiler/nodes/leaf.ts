import { Answer, Call, LeafResult, Phase, Result, Slot, Wrote } from "../../runtime/abi.js";
import { SUCCESS, type Leaf } from "../../runtime/leaf.js";
import * as ir from "../../ir/build.js";
import { block, exit, load, request, run, shared, slotIs, store, when } from "../../ir/build.js";
import type { Block, Case, Expr } from "../../ir/types.js";
import { portSlots, type OutputSlot } from "../leaf-glue.js";
import type { Lowered } from "../lower/code.js";
import { callRuntime, leafWrites } from "../lower/requests.js";
import type { Literal } from "../value.js";
import type { CheckedNode, Lowering, NodeType, PortSpec } from "./node-type.js";

/** Stands in for a leaf that nobody has written. It has `end`, so that a desk stub sees halts. */
export const STUB: Leaf = { tick: () => SUCCESS, end: () => undefined };

const enum Run {
  Idle,
  Running,
  Halting,
}

/** A user's TypeScript leaf as a kind of node. */
export function leafType(name: string, leaf: Leaf): NodeType {
  const { inputs = {}, outputs = {} } = leaf;
  const ports = Object.entries({ ...outputs, ...inputs }).map(([port, { type, ...rest }]) => {
    const isOutput = Object.hasOwn(outputs, port);
    const direction = Object.hasOwn(inputs, port) ? (isOutput ? "inout" : "in") : "out";
    // A ref's default may be any JSON value. The compiler only passes it on.
    const fallback = rest.default as Literal["written"] | undefined;
    return [
      port,
      { direction, type, default: fallback, implicit: true } satisfies PortSpec,
    ] as const;
  });
  return {
    kind: leaf.test ? "condition" : "action",
    ports: Object.fromEntries(ports),
    drives: leaf.drives,
    writesWhenHalted: (node) => (leaf.end ? node.outputs.values() : []),
    lower: (node, lowering) => lowerLeaf(name, leaf, node, lowering),
  };
}

function lowerLeaf(name: string, leaf: Leaf, node: CheckedNode, lowering: Lowering): Lowered {
  const firstCall = Call.FirstLeaf + Phase.Count * (lowering.uses.push(name) - 1);
  const writes = leafWrites(leaf, lowering.layout);
  const call = (phase: Phase): Expr => request(firstCall + phase, writes);
  const { inputs, outputs } = portSlots(leaf, lowering.layout);
  const motors = leaf.drives ? lowering.motorRequest("finite") : undefined;
  const state = leaf.start || leaf.end || motors?.withdraw.length ? lowering.state() : undefined;
  const enter = (run: Run): ir.Parts => state !== undefined && store(state, run);

  const sign = store(Slot.Node, lowering.number + 1);
  const passInputs = inputs.map(({ name, slot }) => store(slot, lowering.input(name)));
  const exchange = (invoke: ir.Parts): Block => {
    const ports = outputs.map((output) => outputPort(output, node, lowering));
    const before = ports.map(({ prepare }) => prepare);
    return block(sign, before, invoke, ...ports.map(({ collect }) => collect));
  };

  const start =
    leaf.start &&
    when(slotIs(state!, "==", Run.Idle), [passInputs, exchange(run(call(Phase.Start)))]);
  const marker = leaf.end && outputs.length > 0 ? lowering.runMarker() : undefined;
  const end = leaf.end
    ? lowering.cleanUp(
        slotIs(state!, "==", Run.Halting),
        () => shared(exchange(run(call(Phase.End)))),
        marker?.lastRan,
      )
    : [];
  const endWith = (outcome: LeafResult): ir.Parts => [
    end.length > 0 && store(Slot.A, outcome),
    end,
    enter(Run.Idle),
  ];

  // With nothing to collect after the call, its result can be matched as it comes.
  const keepsResult = outputs.length > 0 || motors !== undefined;
  const tick = keepsResult
    ? exchange([
        motors && store(Slot.Asked, Wrote.Nothing),
        store(Slot.Result, call(Phase.Tick)),
        motors && ifWritten(Slot.Asked, motors.ask(load(Slot.A), load(Slot.B))),
      ])
    : sign;
  const answer = (value: Answer, ...body: ir.Parts[]): Case => ({
    values: [value],
    body: block(body),
  });
  const cases = leaf.test
    ? [answer(Answer.True, exit(Result.Success)), answer(Answer.False, exit(Result.Failure))]
    : [
        answer(Answer.Success, endWith(LeafResult.Success), exit(Result.Success)),
        answer(Answer.Failure, endWith(LeafResult.Failure), exit(Result.Failure)),
        answer(Answer.Running, enter(Run.Running), marker?.mark, exit(Result.Running)),
      ];
  const fault = block(callRuntime(Call.BadResult), exit(Result.Failure));
  const result = keepsResult ? load(Slot.Result) : call(Phase.Tick);

  return {
    tick: block(start, passInputs, tick, ir.match(result, cases, fault)),
    halt:
      state === undefined
        ? []
        : when(load(state), [
            motors?.withdraw,
            end.length > 0 && enter(Run.Halting),
            endWith(LeafResult.Halted),
          ]),
  };
}

function ifWritten(wrote: number, then: ir.Parts): Block {
  return when(slotIs(wrote, "!=", Wrote.Nothing), [
    when(slotIs(wrote, "==", Wrote.Nonsense), callRuntime(Call.BadOutput)),
    then,
  ]);
}

/** What an output port needs before a call of its leaf, and after. */
function outputPort(
  { name, type, slot, wrote }: OutputSlot,
  node: CheckedNode,
  lowering: Lowering,
): { prepare: Block; collect: Block } {
  const variable = node.outputs.get(name)!;
  const unwritten = store(wrote, Wrote.Nothing);
  if (type !== "ref") {
    return {
      prepare: [unwritten],
      collect: ifWritten(wrote, lowering.assign(variable, load(slot))),
    };
  }
  // The leaf stores a ref itself, so a write that must give way is aimed at a spare one.
  const mayWrite = lowering.mayWrite(variable);
  const home = lowering.slots.homes.get(variable)!.slot;
  const spare = mayWrite.kind === "constant" ? home : lowering.slots.newRef();
  const note = when(mayWrite, lowering.noteWrite(variable));
  return {
    prepare: block(store(slot, ir.select(mayWrite, home, spare)), note.length > 0 && unwritten),
    collect: note.length > 0 ? when(slotIs(wrote, "==", Wrote.Value), note) : [],
  };
}
