import { b, bCondition, bl, type Condition } from "./instructions.js";

export class Label {
  /** Its place in the list of items, once placed. */
  index = -1;
  /** For the head of a loop: the most times it is reached, and the branch that closes the loop. */
  loop?: { readonly times: number; readonly lastIndex: number };
}

const enum Reach {
  Conditional,
  Near,
  Far,
}

export interface Jump {
  readonly kind: "jump";
  readonly target: Label;
  readonly condition?: Condition;
  reach: Reach;
}

export type Item =
  | { readonly kind: "code"; readonly halfwords: readonly number[]; readonly returns: boolean }
  | { readonly kind: "call"; readonly target: Label }
  | { readonly kind: "detour"; readonly instructions: number }
  | { readonly kind: "label"; readonly label: Label }
  | Jump;

/** In halfwords, each way. A call reaches 4 MB, far more than any board holds. */
const RANGE = { [Reach.Conditional]: 128, [Reach.Near]: 1024, [Reach.Far]: Infinity };

/** Lays out instructions, and gives each branch the shortest form that reaches. */
export class Assembler {
  readonly items: Item[] = [];

  code(...halfwords: number[]): void {
    this.items.push({ kind: "code", halfwords, returns: false });
  }

  /** Instructions after which control is back with the caller. */
  returnWith(...halfwords: number[]): void {
    this.items.push({ kind: "code", halfwords, returns: true });
  }

  /** Notes, for the cost's sake, that this many instructions run elsewhere at this point. */
  detour(instructions: number): void {
    this.items.push({ kind: "detour", instructions });
  }

  place(label: Label): void {
    label.index = this.items.push({ kind: "label", label }) - 1;
  }

  call(target: Label): void {
    this.items.push({ kind: "call", target });
  }

  /** A far jump is a `bl`, so the code around it must have saved LR. */
  jump(target: Label, condition?: Condition): void {
    const reach = condition === undefined ? Reach.Near : Reach.Conditional;
    this.items.push({ kind: "jump", target, condition, reach });
  }

  /** The only way to branch backwards, so that every loop has a known bound. */
  loop(times: number, body: () => void, again?: Condition): void {
    const head = new Label();
    this.place(head);
    body();
    head.loop = { times, lastIndex: this.items.length };
    this.jump(head, again);
  }

  /** In bytes. Nothing may be added afterwards. */
  offsetsOf(labels: readonly Label[]): number[] {
    const addresses = this.relax();
    return labels.map(({ index }) => 2 * addresses[index]);
  }

  assemble(): Uint8Array {
    const addresses = this.relax();
    const bytes = new DataView(new ArrayBuffer(2 * addresses[this.items.length]));
    this.items.forEach((item, index) => {
      if (item.kind === "label" || item.kind === "detour") return;
      let address = addresses[index];
      const halfwords =
        item.kind === "code"
          ? item.halfwords
          : encodeBranch(item, addresses[item.target.index] - address);
      for (const halfword of halfwords) bytes.setUint16(2 * address++, halfword, true);
    });
    return new Uint8Array(bytes.buffer);
  }

  /** Lengthens branches until all reach. Returns each item's address in halfwords, then the end. */
  private relax(): Int32Array {
    const addresses = new Int32Array(this.items.length + 1);
    for (;;) {
      this.items.forEach((item, index) => (addresses[index + 1] = addresses[index] + sizeOf(item)));
      let settled = true;
      this.items.forEach((item, index) => {
        if (item.kind !== "jump") return;
        const offset = addresses[item.target.index] - (addresses[index + 1] + 1);
        if (offset < -RANGE[item.reach] || offset >= RANGE[item.reach]) {
          item.reach++;
          settled = false;
        }
      });
      if (settled) return addresses;
    }
  }
}

/** A condition that cannot reach is turned round, to hop over a longer branch. */
export function hopsOver(jump: Jump): boolean {
  return jump.condition !== undefined && jump.reach !== Reach.Conditional;
}

function sizeOf(item: Item): number {
  switch (item.kind) {
    case "label":
    case "detour":
      return 0;
    case "code":
      return item.halfwords.length;
    case "call":
      return 2;
    case "jump":
      return (item.reach === Reach.Far ? 2 : 1) + Number(hopsOver(item));
  }
}

function encodeBranch(item: Extract<Item, { target: Label }>, distance: number): number[] {
  const offset = distance - 2;
  if (item.kind === "call") return bl(offset);
  if (item.reach === Reach.Conditional) return [bCondition(item.condition!, offset)];
  const long = (from: number): number[] => (item.reach === Reach.Far ? bl(from) : [b(from)]);
  if (item.condition === undefined) return long(offset);
  const branch = long(offset - 1);
  return [bCondition(item.condition ^ 1, branch.length - 1), ...branch];
}
