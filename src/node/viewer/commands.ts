import { isAtRest, type RobotState } from "../../desk/scene.js";
import type { Commander } from "../../link/monitor/commander.js";
import type { LinkStatus } from "../../link/monitor/link-status.js";
import type { Heartbeat } from "../../views/pack.js";
import { Tickets } from "./tickets.js";

const LONGEST_ASSIGNMENT = 1000;

export type Robot = Pick<Commander, "stop" | "order">;
export type Reply = readonly [status: number, text: string];

/** What a page may ask of the robot, and when. */
export class PageCommands {
  private status: LinkStatus = { isStale: false };
  private isAtRest?: boolean;
  private readonly tickets = new Tickets();

  /** `announce` has a new heartbeat sent to every page. */
  constructor(
    private readonly robot: Robot | undefined,
    private readonly announce: () => void,
  ) {}

  heartbeat(): Heartbeat {
    const { isStale, stop } = this.status;
    return { ...this.status, ticket: isStale || stop ? undefined : this.tickets.issue() };
  }

  noteStatus(status: LinkStatus): void {
    this.status = status;
    this.startAfresh();
  }

  /** The robot's button and its faults overtake a request, just as a page's stop does. */
  noteState(state: RobotState): void {
    if (this.isAtRest === isAtRest(state)) return;
    this.isAtRest = isAtRest(state);
    this.startAfresh();
  }

  /** Cancels whatever pages have asked for that has yet to arrive. */
  private startAfresh(): void {
    this.tickets.cancelAll();
    this.announce();
  }

  /** Gives nothing if there is no such command. */
  async post({ pathname, searchParams }: URL): Promise<Reply | undefined> {
    const { robot } = this;
    if (!robot) return undefined;
    const ticket = searchParams.get("ticket") ?? "";
    if (pathname === "/stop") {
      const stopping = robot.stop();
      this.startAfresh();
      const { isDone, text } = await stopping;
      return isDone ? [204, ""] : [500, text];
    }
    if (pathname === "/start") {
      if (this.isAtRest) return this.order(robot, "start", ticket);
      return [409, "Nothing was done: the robot is not stopped."];
    }
    if (pathname === "/store") return this.order(robot, "store", ticket);
    if (pathname !== "/set") return undefined;
    const assignment = searchParams.get("assignment") ?? "";
    if (assignment.length > LONGEST_ASSIGNMENT) {
      return [400, `That is over ${LONGEST_ASSIGNMENT} characters long.`];
    }
    if (!/^\s*[^=\s]+\s*=\s*\S/.test(assignment)) {
      return [400, "Type a name and a value, such as `near=300`."];
    }
    return this.order(robot, assignment, ticket);
  }

  private async order(robot: Robot, command: string, ticket: string): Promise<Reply> {
    if (!this.tickets.isGood(ticket)) {
      return [409, "Nothing was done: the request came late, or the robot's state had changed."];
    }
    this.startAfresh();
    const { isDone, text } = await robot.order(command);
    return [isDone ? 200 : 422, text];
  }
}
