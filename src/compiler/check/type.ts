import type { PortType } from "../../runtime/leaf.js";
import type { ValueType } from "../decimal.js";

export const TYPE_NAMES: readonly string[] = ["int", "bool", "symbol", "ref"] satisfies PortType[];

export function isTypeName(name: string | undefined): name is PortType {
  return name !== undefined && TYPE_NAMES.includes(name);
}

/** A type that may not be known yet. Types that must be the same are joined into one. */
export class Type {
  private sameAs?: Type;

  constructor(private name?: ValueType) {}

  get known(): ValueType | undefined {
    return this.leader().name;
  }

  /** Once checking is over, whatever nothing has decided is an int. */
  get settled(): ValueType {
    return this.known ?? "int";
  }

  /** Makes the two types one, or returns false if they are known to differ. */
  join(other: Type): boolean {
    const [kept, merged] = [this.leader(), other.leader()];
    if (kept.name && merged.name) return kept.name === merged.name;
    if (kept !== merged) {
      kept.name ??= merged.name;
      merged.sameAs = kept;
    }
    return true;
  }

  /** Unlike `join`, this overrules a `ref`. */
  makeDecimal(): void {
    this.leader().name = "decimal";
  }

  /** The one that stands for all that are joined to this. */
  leader(): Type {
    let leader = this.sameAs ?? this;
    while (leader.sameAs) leader = leader.sameAs;
    if (leader !== this) this.sameAs = leader;
    return leader;
  }
}

export function article(type: ValueType): string {
  return type === "int" ? "an int" : `a ${type}`;
}
