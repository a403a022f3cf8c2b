/** A link's fragment names a page or is a credential. Browsers send no fragment to any server. */
import { useLayoutEffect, useState } from "preact/hooks";
import { addressOf, isAddress } from "./credentials";
import { memory } from "./memory";

export function linkTo(credential: string): string {
  return new URL(`./#${credential}`, location.href).href;
}

/** Chat programs and people add spaces and full stops to a link, and no credential ends in either. */
function fragment(): string {
  return location.hash.slice(1).replace(/^(%20|\/)+|(%20|[.,;)\]/])+$/g, "");
}

/**
 * The fragment, or the credential that it stands for. A player who shares the page must not give away their cards,
 * so a credential moves from the address bar into the history entry, where a reload finds it.
 */
function arrive(): string {
  const found = fragment();
  const remembered = () => memory.visits.get().find(({ token }) => addressOf(token) === found)?.token;
  const credential: string = isAddress(found) ? (history.state?.credential ?? remembered() ?? found) : found;
  const address = addressOf(credential);
  if (address) history.replaceState({ ...history.state, credential }, "", `#${address}`);
  return credential;
}

export function useFragment(): string {
  const [found, setFound] = useState(arrive);
  useLayoutEffect(() => {
    const read = () => {
      setFound(arrive());
      scrollTo(0, 0);
    };
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  return found;
}

/** A screen that has no link but a place in the history, so that Back leaves it and not the whole page. */
export function useDetour<T>() {
  const [value, setValue] = useState<T | null>(history.state?.detour ?? null);
  useLayoutEffect(() => {
    const read = () => setValue(history.state?.detour ?? null);
    addEventListener("popstate", read);
    return () => removeEventListener("popstate", read);
  }, []);
  const enter = (next: T) => {
    history.pushState({ ...history.state, detour: next }, "");
    setValue(next);
  };
  const leave = () => {
    setValue(null);
    history.back();
  };
  return [value, enter, leave] as const;
}
