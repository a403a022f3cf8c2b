/** From what is dropped or chosen to the files of an evening. */

import { bytesOf, MOST_MIB } from "../desk/audits";
import { printable } from "../ui/printable";
import { type Evening, isHeld, type Paper } from "./evening";

/** The server's limits. */
const MOST_FILES = 2000;
const MOST_NAME_CHARS = 255;
/** Hidden files, and the lock files that Office keeps beside an open document. */
const HIDDEN = /^(\.|~\$)/;

export interface Intake {
  taken: Paper[];
  /** Why the rest were not taken. */
  refusals: string[];
}

/** The files, with those in any folder. Call it during the drop, after which the browser withholds them. */
export async function filesIn({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry).catch(() => (file ? [file] : [])) : file ? [file] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (HIDDEN.test(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1), { type: file.type })];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files;
    files.push(...(await Promise.all(some.map(filesUnder))).flat());
  }
}

/** A file that cannot be taken holds up no other. One that is there already uses up no room. */
export async function intakeOf(given: readonly File[], evening: Evening): Promise<Intake> {
  const intake: Intake = { taken: [], refusals: [] };
  const present = [...evening.files, ...evening.namesakes];
  let [count, bytes] = [present.length, present.reduce((sum, { content }) => sum + content.length, 0)];
  for (const file of given.filter(({ name }) => !HIDDEN.test(name))) {
    try {
      const name = [...file.name].slice(-MOST_NAME_CHARS).join("");
      const paper = { name, givenName: name, content: await contentOf(file), answers: [] };
      if (isHeld(evening, paper)) continue;
      if (count >= MOST_FILES) throw new Error(`An evening can have at most ${MOST_FILES} files.`);
      if (bytes + paper.content.length > MOST_MIB * 2 ** 20)
        throw new Error(`With it, the files would be larger than ${MOST_MIB} MiB.`);
      [count, bytes] = [count + 1, bytes + paper.content.length];
      intake.taken.push(paper);
    } catch (error) {
      intake.refusals.push(`${printable(file.name)} was not added. ${(error as Error).message}`);
    }
  }
  return intake;
}

/** A photograph is only listed, so its name is enough. A few would otherwise use up all the room. */
async function contentOf(file: File): Promise<Uint8Array> {
  return /^(image|video|audio)\//.test(file.type) ? new Uint8Array() : bytesOf(file);
}
