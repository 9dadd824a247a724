import { all, choose, isConstant, TRUE, type Term } from "../terms/terms.js";

/** A way through the code, as the truth of its being taken. */
export class Way {
  private readonly depth: number;

  constructor(
    readonly isTaken: Term = TRUE,
    private readonly outer?: Way,
  ) {
    this.depth = outer ? outer.depth + 1 : 0;
  }

  get isDead(): boolean {
    return isConstant(this.isTaken, 0);
  }

  /** The part of this way on which the test holds. */
  where(test: Term): Way {
    return isConstant(test, 1) ? this : new Way(all([this.isTaken, test]), this);
  }

  isPartOf(other: Way): boolean {
    let { outer } = this;
    while (outer && outer.depth > other.depth) outer = outer.outer;
    return this === other || outer === other;
  }
}

interface Write {
  readonly way: Way;
  readonly value: Term;
  /** What the slot holds after it, whether its way was taken or not. */
  readonly held: Term;
  readonly earlier?: Write;
}

/** How many writes a read looks back over, for one that is certain to have happened on its way. */
const WRITES_RECALLED = 8;

/** The pool on every way at once. Ways that exclude each other may therefore run in any order. */
export class Pool {
  private readonly latest: Write[];

  constructor(words: readonly Term[]) {
    const way = new Way();
    this.latest = words.map((value) => ({ way, value, held: value }));
  }

  get words(): Term[] {
    return this.latest.map(({ held }) => held);
  }

  write(slot: number, value: Term, way = new Way()): void {
    const earlier = this.latest[slot];
    this.latest[slot] = { way, value, held: choose(way.isTaken, value, earlier.held), earlier };
  }

  /** Given a way, the result holds only where that is taken, and is often simpler. */
  read(slot: number, way?: Way): Term {
    const recall = (write: Write, depth: number): Term => {
      if (way?.isPartOf(write.way)) return write.value;
      if (!write.earlier || depth === 0) return write.held;
      return choose(write.way.isTaken, write.value, recall(write.earlier, depth - 1));
    };
    return recall(this.latest[slot], way ? WRITES_RECALLED : 0);
  }
}
