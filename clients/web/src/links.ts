/** A link's fragment names a page or is a credential. Browsers send no fragment to any server. */
import { useLayoutEffect, useState } from "preact/hooks";
import { addressOf, isAddress } from "./credentials";
import { framed } from "./frame";
import { memory } from "./memory";

export function linkTo(credential: string): string {
  return new URL(`./#${credential}`, location.href).href;
}

/** Chat programs and people add spaces and full stops to a link, and no credential ends in either. */
function fragment(hash = location.hash): string {
  return hash.slice(1).replace(/^(%20|\/)+|(%20|[.,;)\]/])+$/g, "");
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

/** The fragment of a frame whose player has left the table. */
export const LEFT = "left";
const opened = new Map<string, string>();
let last: string | undefined;

/** The credential that this frame opened last. */
export function lastTable(): string | undefined {
  return last;
}

/**
 * Back restores a frame's own history entry, whoever has signed in to the site since. So here a credential stays out
 * of the history too, and a restored frame opens only what the site's page gives it now.
 */
function arriveInFrame(): string {
  const found = fragment();
  const isRestored = isAddress(found) || (found === LEFT && !last);
  const given = () => fragment(new URL(frameElement?.getAttribute("src") ?? "", "http://host").hash);
  const credential = isRestored ? (opened.get(found) ?? given()) : found;
  const address = credential.startsWith("invite_") ? "table/invite" : addressOf(credential);
  if (address) {
    opened.set(address, credential);
    last = credential;
    history.replaceState(history.state, "", `#${address}`);
  }
  return credential;
}

const arriveHere = framed ? arriveInFrame : arrive;

export function useFragment(): string {
  const [found, setFound] = useState(arriveHere);
  useLayoutEffect(() => {
    const read = () => {
      setFound(arriveHere());
      scrollTo(0, 0);
    };
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  return found;
}

export function reload(): void {
  if (last) history.replaceState(history.state, "", `#${last}`); // a frame has kept it nowhere else
  location.reload();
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
