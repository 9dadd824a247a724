import type { Message } from "../../../desk/scene.js";
import { HEARTBEAT_MS, type Heartbeat } from "../../pack.js";

const LOST_MS = 4 * HEARTBEAT_MS;

export interface FeedListener {
  message(message: Message): void;
  heartbeat(heartbeat: Heartbeat): void;
  /** The server has gone, or hangs. Heartbeats come again if it returns. */
  lost(): void;
}

/** What the server sends to a live page. */
export class Feed {
  private source?: EventSource;
  private watchdog?: ReturnType<typeof setTimeout>;

  constructor(private readonly listener: FeedListener) {}

  /** Each opening begins with the scene and all the frames so far. */
  open(): void {
    if (this.source) return;
    this.source = new EventSource("frames");
    this.source.onerror = () => this.listener.lost();
    this.source.onmessage = ({ data }: MessageEvent<string>) =>
      this.listener.message(JSON.parse(data) as Message);
    this.source.addEventListener("heartbeat", ({ data }: MessageEvent<string>) => {
      clearTimeout(this.watchdog);
      this.watchdog = setTimeout(() => this.listener.lost(), LOST_MS);
      this.listener.heartbeat(JSON.parse(data) as Heartbeat);
    });
  }

  close(): void {
    this.source?.close();
    this.source = undefined;
    this.listener.lost();
  }
}
