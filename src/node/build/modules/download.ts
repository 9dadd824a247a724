const PATIENCE_MS = 15_000;
/** More than any board could hold. */
const MOST_BYTES = 512 * 1024;
const NOT_THERE = [404, 410];

/** The text at an address, or nothing if the server says that there is none. An error says why not. */
export async function download(url: string): Promise<string | undefined> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.ok) return await textOf(response);
    await response.body?.cancel();
    if (NOT_THERE.includes(response.status)) return undefined;
    throw new Error(`the server answered ${response.status}`);
  } catch (error) {
    const { name, message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const reason =
      name === "TimeoutError"
        ? `no answer in ${PATIENCE_MS / 1000} s`
        : (cause?.code ?? cause?.message ?? message);
    throw new Error(`cannot be fetched from ${url}: ${reason}`, { cause: error });
  }
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) throw new Error(`it has over ${MOST_BYTES / 1024} KB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
