/** For `tsconfig.portable.json`, in place of the library's own types, which bring in Node's. */
export function legacyHookDecode(bytes: Uint8Array, fallbackEncoding: string): string;
