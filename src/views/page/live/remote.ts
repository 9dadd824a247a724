import { isAtRest, type Message, type RobotState } from "../../../desk/scene.js";
import type { LinkStatus, Outcome } from "../../../link/monitor/link-status.js";
import type { Heartbeat } from "../../pack.js";
import { Feed } from "./feed.js";

/** A working server answers a stop sooner than this, if only to say that it failed. */
const STOP_WAIT_MS = 1500;
const STOP_AGAIN_MS = 250;
const NO_ANSWER = "The monitor did not answer.";

/** A live page's hold on the robot. It raises `change` whenever there is something new to show. */
export class Remote extends EventTarget {
  /** The newest, wherever the player is. */
  state?: RobotState;
  isConnected = false;
  /** What came of the last stop or start. */
  news = "";
  private heartbeat: Heartbeat = { isStale: false };
  private ownStop: LinkStatus["stop"];
  private readonly feed: Feed;

  constructor(receive: (message: Message) => void) {
    super();
    this.feed = new Feed({
      message: (message) => {
        receive(message);
        const state = message.frames.findLast((frame) => frame.state)?.state;
        if (!state) return;
        if (this.state && isAtRest(this.state) && !isAtRest(state)) this.news = "";
        this.state = state;
        this.announce();
      },
      heartbeat: (heartbeat) => {
        this.heartbeat = heartbeat;
        this.isConnected = true;
        this.announce();
      },
      lost: () => {
        this.isConnected = false;
        // The server's unconfirmed stop, whoever asked for it, must not go with the server.
        if (this.heartbeat.stop) void this.stop("failed");
        this.heartbeat = { isStale: true };
        this.announce();
      },
    });
    this.feed.open();
  }

  get status(): LinkStatus {
    const { isStale, stop } = this.heartbeat;
    return { isStale, stop: stop === "failed" ? stop : (this.ownStop ?? stop) };
  }

  get takesOrders(): boolean {
    return this.heartbeat.ticket !== undefined && !this.ownStop;
  }

  /** Asks until the board has confirmed it. */
  async stop(shownAs: LinkStatus["stop"] = "asked"): Promise<void> {
    if (this.ownStop) return;
    this.ownStop = shownAs;
    this.news = "";
    this.announce();
    for (;;) {
      const signal = AbortSignal.timeout(STOP_WAIT_MS);
      if ((await post("stop", signal)).isDone) break;
      this.ownStop = "failed";
      // A browser has only six lines to one server, and each open page's feed holds one.
      if (signal.aborted) this.feed.close();
      this.announce();
      await new Promise((resolve) => setTimeout(resolve, STOP_AGAIN_MS));
    }
    this.ownStop = undefined;
    this.news = "The board confirmed the stop.";
    this.feed.open();
    this.announce();
  }

  async start(): Promise<void> {
    const { isDone, text } = await this.order("start");
    this.news = isDone ? "" : text;
    this.announce();
  }

  set(assignment: string): Promise<Outcome> {
    return this.order("set", { assignment });
  }

  store(): Promise<Outcome> {
    return this.order("store");
  }

  private async order(route: string, details: Record<string, string> = {}): Promise<Outcome> {
    if (!this.takesOrders) return { isDone: false, text: "The robot cannot be reached just now." };
    return post(`${route}?${new URLSearchParams({ ...details, ticket: this.heartbeat.ticket! })}`);
  }

  private announce(): void {
    this.dispatchEvent(new Event("change"));
  }
}

async function post(url: string, signal?: AbortSignal): Promise<Outcome> {
  try {
    const response = await fetch(url, { method: "POST", signal });
    return { isDone: response.ok, text: await response.text() };
  } catch {
    return { isDone: false, text: NO_ANSWER };
  }
}
