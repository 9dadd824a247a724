import { effect, signal } from "@preact/signals";
import { STOP_BY_HAND, STOP_FAILED } from "../../views/alarm.js";
import type { RobotHandle } from "../../views/page/live/robot-bar.js";

const ELSEWHERE = "In another tab: ";

type Message = { readonly asksStop: true } | { readonly news: string };

interface Holder extends Pick<RobotHandle, "status" | "news" | "isConnected"> {
  readonly hasRobot: boolean;
  stopOwnRobot(): void;
}

/** Only one tab can have the port, but Stop is in all. Gives the function that asks the others. */
export function shareStops(holder: Holder, hear: (news: string) => void): () => void {
  const channel = new BroadcastChannel("espalier stop");
  const post = (message: Message): void => channel.postMessage(message);
  const timesAsked = signal(0);

  channel.onmessage = ({ data }: MessageEvent<Message>) => {
    if ("news" in data) return void (holder.isConnected || hear(data.news));
    if (!holder.hasRobot) return;
    holder.stopOwnRobot();
    timesAsked.value++;
  };
  effect(() => {
    if (timesAsked.value === 0) return;
    const { stop } = holder.status;
    const failure = `${STOP_FAILED} ${STOP_BY_HAND}`;
    const news = stop === "failed" ? failure : stop ? "Stopping…" : holder.news;
    // Two tabs would pass what they had heard to and fro without end.
    if (holder.hasRobot && !news.startsWith(ELSEWHERE)) post({ news: news && ELSEWHERE + news });
  });
  return () => post({ asksStop: true });
}
