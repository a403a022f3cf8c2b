/** The browser's database, for files, which are too large for `memory`. */

const STORE = "drops";

/** Gives nothing where the browser forbids storage or is full. The files then last until the page is reloaded. */
export function inStore<T>(ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  return new Promise<T>((resolve, reject) => {
    const opening = indexedDB.open("bid-whist desk");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(STORE, "readwrite");
        transaction.onabort = reject;
        const request = ask(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(request.result);
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  }).catch(() => undefined);
}
