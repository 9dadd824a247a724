import { randomUUID } from "node:crypto";

const LIFE_MS = 3000;

/**
 * A page is sent tickets as it watches, and must show one to start the robot or set a variable.
 * So a request that is replayed, delayed or overtaken by a stop does nothing.
 */
export class Tickets {
  private readonly issuedAt = new Map<string, number>();

  issue(): string {
    for (const ticket of this.issuedAt.keys()) {
      if (!this.isGood(ticket)) this.issuedAt.delete(ticket);
    }
    const ticket = randomUUID();
    this.issuedAt.set(ticket, Date.now());
    return ticket;
  }

  /** Goes by the wall clock, which runs on while the computer sleeps. */
  isGood(ticket: string): boolean {
    return Math.abs(Date.now() - (this.issuedAt.get(ticket) ?? -Infinity)) < LIFE_MS;
  }

  cancelAll(): void {
    this.issuedAt.clear();
  }
}
