// Hashes, signatures and ids. A page on plain HTTP has neither crypto.subtle nor crypto.randomUUID.

import { hashes, verify } from "@noble/ed25519";
import { hmac } from "@noble/hashes/hmac";
import { sha256 as digest, sha512 } from "@noble/hashes/sha2";
import { bytesToHex, hexToBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils";

export { bytesToHex as toHex, hexToBytes as fromHex, randomBytes, utf8ToBytes as utf8 };

/** In hex. */
export function sha256(bytes: Uint8Array | string): string {
  return bytesToHex(digest(bytes));
}

export function hmacSha256(key: Uint8Array, ...parts: Uint8Array[]): Uint8Array {
  return parts.reduce((mac, part) => mac.update(part), hmac.create(digest, key)).digest();
}

/** Ed25519, with the key and the signature in hex. */
export function signedBy(key: string, signature: string, message: string): boolean {
  if (!/^[0-9a-f]{64} [0-9a-f]{128}$/.test(`${key} ${signature}`)) return false;
  hashes.sha512 ??= (bytes) => sha512(bytes) as Uint8Array<ArrayBuffer>;
  return verify(hexToBytes(signature), utf8ToBytes(message), hexToBytes(key), { zip215: false });
}

/** A request id that nobody can guess. */
export function freshId(): string {
  return bytesToHex(randomBytes(16));
}
