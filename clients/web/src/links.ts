/** A link's fragment names a page or is a credential. Browsers send no fragment to any server. */
import { useEffect, useState } from "preact/hooks";

export function linkTo(credential: string): string {
  return new URL(`./#${credential}`, location.href).href;
}

/** Chat programs and people add spaces and full stops to a link, and no credential ends in either. */
function fragment(): string {
  return location.hash.slice(1).replace(/^(%20|\/)+|(%20|[.,;)\]/])+$/g, "");
}

export function useFragment(): string {
  const [found, setFound] = useState(fragment);
  useEffect(() => {
    const read = () => {
      setFound(fragment());
      scrollTo(0, 0);
    };
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  return found;
}
