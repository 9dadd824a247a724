import { signal } from "@preact/signals";

export interface Notice {
  readonly tone: "good" | "bad" | "caveat";
  readonly text: string;
}

const GOOD_NEWS_MS = 6000;

export const notices = signal<readonly Notice[]>([]);

/** Good news goes by itself. The rest stays until it is dismissed. */
export function tell(tone: Notice["tone"], text: string): void {
  const notice = { tone, text };
  notices.value = [
    ...notices
      .peek()
      .filter((each) => each.text !== text)
      .slice(-2),
    notice,
  ];
  if (tone === "good") setTimeout(() => dismiss(notice), GOOD_NEWS_MS);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((each) => each !== notice);
}

/** Does what the user asked for, and tells them if it fails. */
export async function orTell(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    tell("bad", (error as Error).message);
  }
}
