/** The little of vitest that is used here. It is an optional peer: any runner will do. */
interface Vitest {
  onTestFinished(handler: (context: { task: { result?: { errors?: TestError[] } } }) => void): void;
}

interface TestError {
  message: string;
}

/** Returns a function to call whenever the subject is used, which ties it to the running test. */
export async function explainVitestFailures(explain: () => string): Promise<() => void> {
  const name = "vitest";
  const vitest: Vitest | undefined = process.env.VITEST
    ? await import(/* @vite-ignore */ name).catch(() => undefined)
    : undefined;
  let isTied = false;
  return () => {
    if (!vitest || isTied) return;
    try {
      vitest.onTestFinished(({ task }) => {
        isTied = false;
        const error = task.result?.errors?.at(-1);
        if (error && !error.message.includes(explain())) error.message += `\n\n${explain()}\n`;
      });
      isTied = true;
    } catch {
      // No test is running, as in `beforeAll`. The next use may be inside one.
    }
  };
}
