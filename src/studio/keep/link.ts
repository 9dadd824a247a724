import { byteString } from "../../base/bytes.js";
import { UserError } from "../../base/errors.js";
import { MOST_BYTES, tooLarge, vetted, type Bundle, type Vetted } from "./bundle.js";

/** A project travels in the address's fragment, which no server is sent. */
export const LINK_MARK = "#project=";

const LONGEST_LINK = 200_000;

export async function fragmentFor(bundle: Bundle): Promise<string> {
  vetted(bundle);
  const packed = new Blob([JSON.stringify(bundle)])
    .stream()
    .pipeThrough(new CompressionStream("gzip"));
  const base64 = btoa(byteString(new Uint8Array(await new Response(packed).arrayBuffer())));
  if (base64.length > LONGEST_LINK) throw new UserError("It is too large for a link.");
  return LINK_MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Vetted> {
  if (fragment.length > LINK_MARK.length + LONGEST_LINK) throw tooLarge();
  let given: unknown;
  try {
    const base64 = fragment.slice(LINK_MARK.length).replaceAll("-", "+").replaceAll("_", "/");
    given = JSON.parse(
      await unpacked(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))),
    );
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError("It is damaged, or was cut short. Ask for it again.");
  }
  return vetted(given);
}

async function unpacked(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let json = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    json += piece.value;
    // JSON's escapes can double a text.
    if (json.length <= 2 * MOST_BYTES) continue;
    void reader.cancel();
    throw tooLarge();
  }
  return json;
}
