/** A room as the simulator uses it. Lengths are in mm from the bottom left corner. */

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Pose extends Point {
  /** Radians, anticlockwise from the x axis. */
  readonly heading: number;
}

/** What a ranging sensor sees, from a robot that is at the origin and faces along x. */
export interface Cone {
  readonly mount: Pose;
  /** Radians from its axis to its edge. */
  readonly halfAngle: number;
}

export interface Outline {
  readonly name?: string;
  /** A closed outline ends with its first point. */
  readonly points: readonly Point[];
}

export interface Disc extends Point {
  readonly name?: string;
  readonly radius: number;
}

/** A round obstacle that goes along its path, back to the first point, and round again. */
export interface Mover extends Outline {
  readonly radius: number;
  /** In mm a second. */
  readonly speed: number;
}

export interface Tape extends Outline {
  readonly width: number;
  /** It marks the edge of a ring, and is not there to be followed. */
  readonly isBorder?: boolean;
}

/** A round thing that slides when it is pushed. */
export interface Puck extends Disc {
  readonly name: string;
}

/** A named patch of floor. */
export interface Place extends Disc {
  readonly name: string;
  readonly charges: boolean;
}

/** What a run must do to pass. Places and pucks go by their names. */
export interface Goals {
  /** In this order. */
  readonly reach: readonly string[];
  readonly stayIn?: string;
  readonly laps?: number;
  /** How far the robot's centre may stray from the middle of the tape. */
  readonly onLineMm?: number;
  readonly push: readonly {
    readonly puck: string;
    readonly place: string;
    readonly isInto: boolean;
  }[];
  /** Touching these is no collision. */
  readonly mayTouch: readonly string[];
  /** The time allowed for reaching, laps and pushing. */
  readonly withinMs?: number;
}

export interface Room {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly start: Pose;
  /** Apart from the four that every room has. */
  readonly walls: readonly Outline[];
  readonly boxes: readonly Outline[];
  readonly posts: readonly Disc[];
  readonly movers: readonly Mover[];
  readonly pucks: readonly Puck[];
  readonly tape: readonly Tape[];
  readonly places: readonly Place[];
  readonly goals: Goals;
  /** The charge at the start, and how long a full one lasts at top speed. */
  readonly battery: { readonly percent: number; readonly seconds: number };
}
