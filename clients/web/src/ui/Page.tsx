import "./page.css";
import type { ComponentChildren } from "preact";
import { SuitSign } from "../cards/Suit";
import { framed } from "../frame";
import { useMayCreate } from "../server";
import { classes } from "./classes";
import { useTitle } from "./hooks";

export function Masthead() {
  return framed ? null : <SiteLinks />;
}

function SiteLinks() {
  const mayCreate = useMayCreate();
  return (
    <header class="masthead">
      <a class="brand" href="./#">
        <SuitSign suit="S" /> Bid Whist
      </a>
      {mayCreate && (
        <nav aria-label="Pages">
          <a href="#new">Open a table</a>
          <a href="#desk">Settle a hand</a>
        </nav>
      )}
    </header>
  );
}

/** The frame of every page but the table. */
export function Page({ title, wide, children }: { title: string; wide?: boolean; children?: ComponentChildren }) {
  useTitle(title);
  return (
    <>
      <Masthead />
      <main class={classes("page", wide && "wide")}>
        <h1>{title}</h1>
        {children}
      </main>
    </>
  );
}
