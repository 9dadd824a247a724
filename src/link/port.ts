import { UserError } from "../base/errors.js";

/** A line to a board's console. It carries its own clock, so that tests can run on virtual time. */
export interface Port {
  readonly name: string;
  readonly baud: number;
  /** In milliseconds. */
  now(): number;
  /** One character is one byte. */
  write(text: string): void;
  /** What has arrived, waiting up to `ms` for something. Throws once the line is gone. */
  read(ms: number): Promise<string>;
  close(): Promise<void>;
}

export function lostConnection(name: string): UserError {
  return new UserError(
    `Lost the connection to ${name}: the board was unplugged, reset or lost power.\n` +
      "Check the cable and the battery, then run `espalier status`.",
  );
}
