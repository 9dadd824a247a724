import { join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { serveStudio } from "../../src/node/studio/server.js";
import { chromiumPath, launchChromium } from "../support/browser.js";

export const LAPTOP = { width: 1366, height: 650 };

let browser: Browser;

/** A `describe` with Chromium at hand. It tests dist/studio, which `npm run build:studio` makes. */
export function inChromium(title: string, tests: () => void): void {
  describe.skipIf(!chromiumPath)(
    chromiumPath ? title : `${title} (skipped: no Chromium on PATH)`,
    () => {
      beforeAll(async () => void (browser = await launchChromium()));
      afterAll(() => browser?.close());
      tests();
    },
  );
}

/** A page in an empty profile, not yet at any address. An uncaught error in the profile fails the test. */
export async function emptyProfile(options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: LAPTOP, ...options });
  const errors: string[] = [];
  context.on("weberror", (caught) => errors.push(caught.error().stack ?? String(caught.error())));
  context.setDefaultTimeout(20_000);
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return context.newPage();
}

/** Serves the studio until the test ends, for the project in a folder if one is given. */
export async function served(folder?: string): Promise<string> {
  const { url, close } = await serveStudio({
    configFile: folder && join(folder, "espalier.config.ts"),
  });
  onTestFinished(close);
  return url;
}

export async function openStudio(folder?: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await emptyProfile(options);
  await page.goto(await served(folder));
  return page;
}

/** Brings a pane into sight, and gives it. */
export async function pane(page: Page, name: string) {
  await page.locator(".strip").getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name, exact: true });
}
