import type { Block, Expr } from "../../ir/types.js";
import type { Drivetrain } from "../drivetrain.js";
import { Cruise } from "./cruise.js";
import { Odometry } from "./odometry.js";
import { Path } from "./path.js";
import type { Slots } from "./slots.js";
import { WheelControl } from "./wheel-control.js";

/** What a tree gets with a drivetrain. Only the parts that its nodes ask for take code and slots. */
export class Motion {
  private readonly odometry: Odometry;
  private madeControl?: WheelControl;
  private madePath?: Path;
  private madeCruise?: Cruise;

  constructor(
    drivetrain: Drivetrain,
    private readonly tickMs: number,
    private readonly slots: Slots,
  ) {
    this.odometry = new Odometry(drivetrain, tickMs, slots);
  }

  get control(): WheelControl {
    const newSlot = () => this.slots.newState();
    return (this.madeControl ??= new WheelControl(this.odometry, this.tickMs, newSlot));
  }

  get path(): Path {
    return (this.madePath ??= new Path(this.control));
  }

  get cruise(): Cruise {
    return (this.madeCruise ??= new Cruise(this.control));
  }

  /** For the frame, once every node is lowered. */
  sense(elapsed: Expr): Block {
    return [...this.odometry.update(elapsed), ...(this.madeControl?.track ?? [])];
  }
}
