/** A link's fragment names a page or is a credential. Browsers send no fragment to any server. */
import { useLayoutEffect, useState } from "preact/hooks";

export function linkTo(credential: string): string {
  return new URL(`./#${credential}`, location.href).href;
}

/** Chat programs and people add spaces and full stops to a link, and no credential ends in either. */
function fragment(): string {
  return location.hash.slice(1).replace(/^(%20|\/)+|(%20|[.,;)\]/])+$/g, "");
}

export function useFragment(): string {
  const [found, setFound] = useState(fragment);
  useLayoutEffect(() => {
    const read = () => {
      setFound(fragment());
      scrollTo(0, 0);
    };
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  return found;
}

/** A screen that has no link but a place in the history, so that Back leaves it and not the whole page. */
export function useDetour<T>() {
  const [value, setValue] = useState<T | null>(history.state);
  useLayoutEffect(() => {
    const read = () => setValue(history.state);
    addEventListener("popstate", read);
    return () => removeEventListener("popstate", read);
  }, []);
  const enter = (next: T) => {
    history.pushState(next, "");
    setValue(next);
  };
  const leave = () => {
    setValue(null);
    history.back();
  };
  return [value, enter, leave] as const;
}
