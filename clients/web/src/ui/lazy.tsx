import type { ComponentType } from "preact";
import { reload } from "../links";
import { useAnswer } from "./hooks";
import { Page } from "./Page";

/** A page whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  return (props: Props) => {
    const { value: Loaded, error } = useAnswer(load, []);
    if (Loaded) return <Loaded {...props} />;
    if (!error) return null;
    return (
      <Page title="This page did not load">
        <button type="button" class="button primary" onClick={reload}>
          Try again
        </button>
      </Page>
    );
  };
}
