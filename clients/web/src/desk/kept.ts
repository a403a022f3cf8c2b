import { useLayoutEffect, useState } from "preact/hooks";
import { memory } from "../memory";

/** State that outlives a reload, even one that comes before the next paint. */
export function useKept<T>(name: string, blank: T) {
  const [value, setValue] = useState(() => memory.desk(name, blank).get());
  useLayoutEffect(() => memory.desk(name, value).set(value), [name, value]);
  return [value, setValue] as const;
}
