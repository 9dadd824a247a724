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
}

/** A named patch of floor. */
export interface Place extends Disc {
  readonly name: string;
  readonly charges: boolean;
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
  readonly tape: readonly Tape[];
  readonly places: readonly Place[];
  /** The charge at the start, and how long a full one lasts at top speed. */
  readonly battery: { readonly percent: number; readonly seconds: number };
}
