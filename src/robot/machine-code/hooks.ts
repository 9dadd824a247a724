import { lazily } from "../../chips/registers/registers.js";
import { ownModule, returning, type Code } from "../../devices/code.js";
import { binary, block, increase, load, run, slotIs, store, when } from "../../ir/build.js";
import { peek } from "../../ir/machine.js";
import type { Block } from "../../ir/types.js";
import { Hook } from "../../runtime/abi.js";
import type { Board } from "../../runtime/board.js";
import type { Interpreter } from "./interpreter.js";
import type * as Loader from "../../runtime/pins/machine-code.js";
import type * as System from "../../runtime/pins/system.js";

const loader = ownModule<typeof Loader>("runtime/pins/machine-code");
const system = ownModule<typeof System>("runtime/pins/system");

const USB_LOOK_MS = 250;

export type HookMaker = (board: Code<Board>) => Code<() => void>;

/** The JavaScript that only some robots' ticks call. It follows the `Hook`s that all have. */
export class Hooks {
  readonly makers: HookMaker[] = [];
  private readonly faults: string[] = [];

  private readonly raiser = lazily(() => {
    const word = this.newWord();
    const call = this.add((board) => loader.faultRaiser(board, returning(this.faults), word));
    return { word, call };
  });

  constructor(
    private readonly interpreter: Interpreter,
    private readonly newWord: () => number,
  ) {}

  fault(message: string): Block {
    const { word, call } = this.raiser();
    return block(store(word, this.faults.push(message) - 1), call);
  }

  /** For every tick. A timer in JavaScript would cost each of them more, with no cable too. */
  lookForUsbHost(frameAt: number, tickMs: number): Block {
    const [sinceMs, frame] = [this.newWord(), this.newWord()];
    const hasFrames = binary(peek(frameAt), "!=", load(frame));
    return block(
      increase(sinceMs, tickMs),
      when(slotIs(sinceMs, ">=", USB_LOOK_MS), [
        store(sinceMs, 0),
        when(hasFrames, [store(frame, peek(frameAt)), this.add(() => system.usbHostFinder())]),
      ]),
    );
  }

  add(maker: HookMaker): Block {
    const { interpreter } = this;
    return run(interpreter.call(interpreter.hooks, Hook.Count + this.makers.push(maker) - 1));
  }
}
