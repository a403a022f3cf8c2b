import "./ui/theme.css";
import { render } from "preact";
import { isAddress } from "./credentials";
import { framed } from "./frame";
import { LEFT, useFragment } from "./links";
import { ScreenCalls, useOutage } from "./server";
import { Join } from "./start/Join";
import { NewTable } from "./start/NewTable";
import { Start } from "./start/Start";
import { Left, NoTable } from "./table/framed";
import { Elsewhere } from "./table/Lost";
import { Table } from "./table/Table";
import { lazy } from "./ui/lazy";
import { guardPresses } from "./ui/presses";

const Desk = lazy(async () => (await import("./desk/Desk")).Desk);
const Pad = lazy(async () => (await import("./pad/Pad")).Pad);
const Standings = lazy(async () => (await import("./standings/Standings")).Standings);

function page(fragment: string) {
  if (framed && fragment === LEFT) return <Left />;
  if (framed && (["", "new"].includes(fragment) || isAddress(fragment))) return <NoTable />;
  if (fragment === "") return <Start />;
  if (fragment === "new") return <NewTable />;
  if (/^desk\b/.test(fragment)) return <Desk />;
  if (/^pad\b/.test(fragment)) return <Pad />;
  if (/^standings\b/.test(fragment)) return <Standings />;
  if (fragment.startsWith("invite_")) return <Join key={fragment} invite={fragment} />;
  if (isAddress(fragment)) return <Elsewhere />;
  return <Table key={fragment} credential={fragment} />;
}

function App() {
  const down = useOutage();
  const fragment = useFragment();
  return (
    <>
      <ScreenCalls key={/^\w*/.exec(fragment)?.[0]} />
      <div role="status" class="connection">
        {down && <p class="outage">Reconnecting… Nothing is lost.</p>}
      </div>
      {page(fragment)}
    </>
  );
}

guardPresses();
render(<App />, document.body);
