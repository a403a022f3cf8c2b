import "./table.css";
import "./tray.css";
import "./sheets.css";
import "./outcome.css";
import "./screens.css";
import { Phase, type Seat, type Table } from "bid-whist-client";
import { useState } from "preact/hooks";
import { framed } from "../frame";
import { useDetour } from "../links";
import { type Hosting, memory } from "../memory";
import { Seats } from "../start/Seats";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useTitle } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { lazy } from "../ui/lazy";
import { Problem } from "../ui/Problem";
import { Another } from "./Another";
import { coverBy } from "./absence";
import { Books } from "./Books";
import { Clock } from "./Clock";
import { useChime } from "./chime";
import { useErrands } from "./errands";
import { Felt } from "./Felt";
import { type Feeding, type Frame, millis, TRICK_STAYS } from "./feed";
import { useTurnFocus } from "./focus";
import { HandSoFar } from "./HandSoFar";
import { saveLog } from "./log";
import { Menu } from "./Menu";
import { commentary } from "./news";
import { Outcome } from "./Outcome";
import { OwnLink } from "./OwnLink";
import { GamesWon, Rematch } from "./Rematch";
import { ScoreSheet } from "./ScoreSheet";
import { Shuffle, Shuffles } from "./Shuffles";
import { Terms } from "./Terms";
import { Tray } from "./Tray";
import { useForcedCard, useTurn } from "./turn";
import { number, share, teamLabel, teams } from "./words";

const GameReplay = lazy(
  async () => (await import("../replay/GameReplay")).GameReplay,
  ({ onClose }) => <Button onClick={onClose}>Back to the table</Button>,
);

const TITLES = {
  score: "Score",
  book: "Last book",
  menu: "Menu",
  rules: "The rules of this table",
  seats: "Seats",
  device: "Use another device",
};
type Sheet = keyof typeof TITLES;

interface Props {
  table: Table;
  frame: Frame;
  live: NonNullable<Feeding["live"]>;
  hosting?: Hosting;
  hurry(): void;
}

/** The screen of a game that has been dealt. */
export function Game({ table, frame, live, hosting, hurry }: Props) {
  const { view } = frame;
  const [sheet, setSheet] = useState<Sheet>();
  const [replayed, openReplay, closeReplay] = useDetour<number>();
  const turn = useTurn(table, view, hurry);
  const errands = useErrands();
  const [forcedCards, setForcedCards] = useState(memory.forcedCards.get);
  useForcedCard(turn, view, forcedCards && !frame.taken);
  const { phase, deadline } = live.view.prompt ?? {};
  const ended = !frame.taken && [Phase.BETWEEN_HANDS, Phase.OVER].includes(view.prompt?.phase ?? 0);
  const onTurn = turn.due && !!view.prompt?.turn;
  useTitle(onTurn ? "Your turn" : view.end ? "Game over" : `Hand ${view.handNumber}`);
  useTurnFocus(ended ? `ended ${view.handNumber} ${replayed}` : turn.due && !turn.sent && `${turn.of} ${replayed}`);
  useChime(view.seat > 0 && view.prompt?.turn === view.seat && !view.away.includes(view.seat));

  const close = () => setSheet(undefined);
  const act = (deed: () => Promise<unknown>, name?: string) => {
    close();
    errands.run(deed, name);
  };
  const replay = (hand: number) => {
    close();
    openReplay(hand);
  };
  const onSave = () => act(() => saveLog(table, view.gameId), "save");
  const back = () => act(() => table.setAway(false), "back");
  const cover = coverBy(table, view, hosting);
  const onCover = cover && ((seat: Seat) => act(() => cover(seat), `cover ${seat}`));

  if (replayed) {
    return (
      <>
        <GameReplay table={table} hand={replayed} onClose={closeReplay} />
        {onTurn && (
          <div class="recall">
            <Button kind="primary" onClick={closeReplay}>
              Your turn: back to the table
            </Button>
          </div>
        )}
      </>
    );
  }
  const sheets = {
    score: (
      <>
        <ScoreSheet view={view} onReplay={replay} />
        <GamesWon view={view} />
        <Shuffles table={table} />
      </>
    ),
    book: <HandSoFar view={view} />,
    menu: (
      <Menu
        table={table}
        view={view}
        live={live.view}
        turn={turn}
        hosting={hosting}
        act={act}
        show={setSheet}
        onSave={onSave}
        forcedCards={forcedCards}
        onForcedCards={(on) => {
          memory.forcedCards.set(on);
          setForcedCards(on);
        }}
      />
    ),
    rules: <Terms view={view} />,
    seats: <Seats table={table} view={live.view} hosting={hosting} />,
    device: <OwnLink table={table} view={view} hosting={hosting} />,
  };
  const { roundEnds } = live.view;
  return (
    <div class="game" style={{ "--stay": `${memory.pace.get() * TRICK_STAYS}ms` }}>
      <header class="game-bar">
        <h1 class="spoken">Bid Whist</h1>
        <Button kind="quiet" onClick={() => setSheet("score")}>
          <span class="spoken">Score: </span>
          {teams(view).map((team) => (
            <span key={team} class="total">
              {teamLabel(view, team)} <strong>{number(share(view.score, team))}</strong>{" "}
            </span>
          ))}
          <small class="goal">{view.words?.goal}</small>
        </Button>
        {roundEnds && !view.lastHand && !view.end && (
          <span class="round">
            <Icon name="clock" />
            <Clock until={millis(roundEnds) - live.skew} label="Time until the last hand" />
          </span>
        )}
        <Books view={view} />
        <nav aria-label="The table">
          <span class="narrow-only">
            <Button kind="quiet" label="Last book" onClick={() => setSheet("book")}>
              <Icon name="book" />
              <span class="button-words">Last book</span>
            </Button>
          </span>
          <Button kind="quiet" label="Menu" onClick={() => setSheet("menu")}>
            <Icon name="menu" />
            <span class="button-words">Menu</span>
          </Button>
        </nav>
      </header>
      <main
        class="game-main"
        onClick={({ target }) => target instanceof Element && !target.closest("button, .controls") && turn.lower()}
        onKeyDown={({ key }) => key === "Escape" && turn.lower()}
      >
        <Felt
          frame={frame}
          live={live}
          turn={turn}
          tray={<Tray frame={frame} turn={turn} onBack={back} onCover={onCover} />}
        />
        {ended && (
          <Outcome
            frame={frame}
            turn={turn}
            shuffle={view.handNumber > 0 && <Shuffle table={table} view={view} />}
            clock={
              deadline &&
              phase === Phase.BETWEEN_HANDS && (
                <Clock until={millis(deadline) - live.skew} label="Time until the next deal" />
              )
            }
            rematch={
              view.end &&
              view.handNumber > 0 &&
              (view.gamesWon ? (
                <Rematch table={table} view={view} hosting={hosting} />
              ) : (
                view.seat > 0 && !view.hosted && !framed && <Another view={view} />
              ))
            }
            onCover={onCover}
            onReplay={replay}
            onSave={onSave}
            onBack={back}
          />
        )}
        <p class="spoken" aria-live="polite">
          {commentary(frame.fresh)}
        </p>
      </main>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard must be able to do */}
      <aside class="game-side" aria-label="The game so far" tabIndex={0}>
        <section class="stack">
          <h2>{TITLES.book}</h2>
          {sheets.book}
        </section>
        <section class="stack">
          <h2>{TITLES.score}</h2>
          {sheets.score}
        </section>
      </aside>
      {sheet && (
        <Dialog key={sheet} title={TITLES[sheet]} onClose={close}>
          {sheets[sheet]}
        </Dialog>
      )}
      {!!errands.error && (
        <Dialog title="That did not work" onClose={errands.clear}>
          <Problem error={errands.error} />
        </Dialog>
      )}
    </div>
  );
}
