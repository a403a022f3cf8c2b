/** The files that were last dropped in this tab. They are kept in the browser's database, to outlive a reload. */

import { inStore } from "../database";
import { bytesOf } from "./audits";

const KEPT_MILLIS = 24 * 3600 * 1000;

/** A file's bytes, or why it has none. */
type Content = Uint8Array<ArrayBuffer> | string;

let latest: { id: number; contents: Promise<Content[] | undefined> } | undefined;

/** Returns the drop's id. It replaces the drop `before`, and any that a closed tab left more than a day ago. */
export function keepFiles(files: readonly File[], before?: number): number {
  const id = Date.now() + Math.random();
  const keep = async () => {
    const contents = await Promise.all(files.map((file) => bytesOf(file).catch((error: Error) => error.message)));
    await inStore((store) => {
      store.delete(IDBKeyRange.upperBound(id - KEPT_MILLIS));
      if (before) store.delete(before);
      return store.put(contents, id);
    });
    return contents;
  };
  latest = { id, contents: keep() };
  return id;
}

export async function keptFile(id: number, place: number): Promise<Blob> {
  if (latest?.id !== id) latest = { id, contents: inStore<Content[]>((store) => store.get(id)) };
  const content = (await latest.contents)?.[place] ?? "The browser did not keep it. Choose it again.";
  if (typeof content === "string") throw new Error(content);
  return new Blob([content]);
}
