/** The two ways in which a page is given files. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";

interface Props {
  kind?: "primary";
  onFiles(files: File[]): void;
  children: ComponentChildren;
}

export function FileChooser({ kind, onFiles, children }: Props) {
  const chooser = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const files = [...(input.files ?? [])];
    input.value = ""; // or the same file could not be chosen again
    onFiles(files);
  };
  return (
    <>
      <Button kind={kind} onClick={() => chooser.current?.click()}>
        {children}
      </Button>
      <input ref={chooser} type="file" multiple hidden onChange={take} />
    </>
  );
}

/** Files may be dropped anywhere. A miss would otherwise make the browser leave the page. */
export function useDrop(onDrop: (dropped: DataTransfer) => void) {
  useLayoutEffect(() => {
    const done = new AbortController();
    const take = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") onDrop(event.dataTransfer);
    };
    addEventListener("dragover", take, done);
    addEventListener("drop", take, done);
    return () => done.abort();
  }, [onDrop]);
}
