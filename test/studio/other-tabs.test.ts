import { signal } from "@preact/signals";
import { expect, test, vi } from "vitest";
import { shareStops } from "../../src/studio/connect/other-tabs.js";

test("tabs that have each had the robot do not echo one another's news", () => {
  const channels: any[] = [];
  const deliveries: (() => void)[] = [];
  vi.stubGlobal(
    "BroadcastChannel",
    class {
      constructor() {
        channels.push(this);
      }
      postMessage(data: unknown) {
        for (const other of channels.filter((each) => each !== this))
          deliveries.push(() => other.onmessage({ data }));
      }
    },
  );
  const tabs = [signal("One"), signal("Two")].map((news) => {
    const holder = {
      status: { isStale: true },
      isConnected: false,
      hasRobot: true,
      stopOwnRobot() {},
      get news() {
        return news.value;
      },
    };
    return { news, ask: shareStops(holder, (heard) => (news.value = heard)) };
  });
  for (const { ask } of tabs) ask();
  for (let count = 0; count < 20; count++) deliveries.shift()?.();
  expect(deliveries).toEqual([]);
  expect(tabs.map(({ news }) => news.value)).toEqual([
    "In another tab: Two",
    "In another tab: One",
  ]);
});
