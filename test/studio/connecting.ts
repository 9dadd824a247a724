import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { pane } from "./studio.js";

/** An emulated board can be several times slower than a real one. */
export const PATIENCE = { timeout: 120_000, interval: 100 };

/** Presses a button with the keyboard, once it is ready. */
export async function press(within: Page | Locator, name: string): Promise<void> {
  await within.getByRole("button", { name, exact: true, disabled: false }).press("Enter", PATIENCE);
}

export async function says(within: Locator, text: string | RegExp): Promise<void> {
  await expect.poll(() => within.innerText(), PATIENCE).toMatch(text);
}

export async function connect(page: Page): Promise<Locator> {
  const panel = await pane(page, "Connect");
  await press(panel, "Connect…");
  return panel;
}

export async function start(page: Page): Promise<void> {
  await press(page, "Start…");
  await press(page, "Start now");
}

export const robotBar = (page: Page): Locator => page.getByRole("region", { name: "Robot" });
