export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** Bytes as a board holds them: a string in which one character is one byte. */
export function byteString(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}
