import type { ComponentChildren, ComponentType } from "preact";
import { reload } from "../links";
import { useAnswer } from "./hooks";
import { Page } from "./Page";

/** A page whose code is fetched when it is first shown. `wayBack` is offered until it has come. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  wayBack?: (props: Props) => ComponentChildren,
) {
  return (props: Props) => {
    const { value: Loaded, error } = useAnswer(load, []);
    if (Loaded) return <Loaded {...props} />;
    if (!error) return wayBack ? <Page title="Loading…">{wayBack(props)}</Page> : null;
    return (
      <Page title="This page did not load">
        <button type="button" class="button primary" onClick={reload}>
          Try again
        </button>
        {wayBack?.(props)}
      </Page>
    );
  };
}
