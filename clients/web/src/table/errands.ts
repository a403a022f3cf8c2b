import { useRef, useState } from "preact/hooks";

/** Calls that are no move of a turn. One that waits for the network holds up no other. */
export function useErrands() {
  const [error, setError] = useState<unknown>();
  const underWay = useRef(new Set<string>()).current;
  return {
    error,
    clear: () => setError(undefined),
    /** An errand with a name is not started again while it is under way. */
    async run(deed: () => Promise<unknown>, name?: string): Promise<void> {
      if (name && underWay.has(name)) return;
      if (name) underWay.add(name);
      await deed().catch(setError);
      if (name) underWay.delete(name);
    },
  };
}
