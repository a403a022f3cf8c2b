import "../desk/desk.css";
import "./pad.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useDetour } from "../links";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useTitle } from "../ui/hooks";
import { lazy } from "../ui/lazy";
import { Masthead } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { save } from "../ui/save";
import {
  BLANK_HAND,
  fileNameOf,
  type Game,
  type Hand,
  isBegun,
  isPlayed,
  NO_TRUMP,
  nextGame,
  renegesText,
  sheetOf,
  textOf,
  titleOf,
  today,
  withHands,
  withRuling,
} from "./game";
import { HandForm } from "./HandForm";
import { Hands, Totals } from "./Hands";
import { Setup } from "./Setup";
import { usePad } from "./scoring";

const Settle = lazy(
  async () => (await import("../desk/Settle")).Settle,
  ({ onCancel }) => <Button onClick={onCancel}>Back to the game</Button>,
);

const BAD_RULES = "These rules do not go together. Choose “Players and rules” to correct them.";

/** A score pad for a table with real cards. It writes a score sheet, and the referee scores that. */
export function Pad() {
  const { game, score, onChange, trouble } = usePad();
  const [detour, enter, leave] = useDetour<"setup" | "settle">();
  const top = useRef<HTMLElement>(null);
  const { hands, fixing, timeCalled } = game;
  const title = titleOf(game) || "Keep score";
  useTitle(detour ? "Keep score" : title);
  useLayoutEffect(() => scrollTo(0, 0), [detour, game.day]);

  const set = (to: Partial<Game>) => onChange((old) => ({ ...old, ...to }));
  const edit = (hand: Hand) => set(fixing ? { fixing: { ...fixing, hand } } : { next: hand });
  /** For a change to the score, which is then shown. */
  function write(change: (game: Game) => Game) {
    onChange((old) => ({ ...change(old), fixing: undefined }));
    top.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  if (!game.day || detour === "setup") {
    const done = () => (game.day ? leave() : set({ day: today() }));
    return <Setup game={game} onChange={onChange} onDone={done} trouble={trouble} />;
  }
  if (detour === "settle") {
    const hand = fixing?.hand ?? game.next;
    const { bidder, level, kind } = hand;
    const bid = kind === NO_TRUMP ? { trump: kind } : { direction: kind };
    return (
      <Settle
        id={`${fileNameOf(game)} ${fixing?.at ?? hands.length}`}
        start={{ rules: game.rules, names: game.names, bidder, level, ...bid }}
        earlier={renegesText(game, hand)}
        onCancel={leave}
        onRuled={(ruled, adds) => {
          edit(withRuling(hand, ruled, adds));
          leave();
        }}
      />
    );
  }

  const isOver = timeCalled || score.ending.length > 0;
  const form = { game, onChange: edit, onSettle: () => enter("settle") };
  return (
    <>
      <Masthead />
      <main class="page pad">
        <h1 class={titleOf(game) ? undefined : "spoken"}>{title}</h1>
        <section class="pad-score" aria-label="The score" tabIndex={-1} ref={top}>
          <Totals game={game} score={score} />
        </section>
        {trouble}
        <Problem error={game.offer === null ? BAD_RULES : score.problems.join(" ")} />
        {!isOver && (
          <section class="panel pad-next">
            <h2 class="spoken">Hand {hands.length + 1}</h2>
            <HandForm
              key={hands.length}
              {...form}
              hand={game.next}
              deed={`Score hand ${hands.length + 1}`}
              onDone={(hand) => write((old) => ({ ...old, hands: [...old.hands, hand], next: BLANK_HAND }))}
            />
          </section>
        )}
        <div class="row pad-others">
          {isPlayed(game) && <Handing game={game} isOver={isOver} />}
          {isPlayed(game) && (timeCalled || !isOver) && (
            <Button
              warning={
                !timeCalled &&
                isBegun(game.next) &&
                `Hand ${hands.length + 1} has not been scored, so it will not count.`
              }
              onClick={() => write((old) => ({ ...old, timeCalled: !timeCalled }))}
            >
              {timeCalled ? "Play on" : "Call time"}
            </Button>
          )}
          <Button onClick={() => enter("setup")}>Players and rules</Button>
          {hands.length > 0 && (
            <Button
              warning="This game's hands will be gone from the pad. Save or share its sheet first, if you need it."
              onClick={() => onChange(nextGame)}
            >
              New game
            </Button>
          )}
        </div>
        {hands.length > 0 && (
          <section class="panel stack pad-list">
            <h2>The hands</h2>
            <Hands game={game} score={score} onFix={(at) => set({ fixing: { at, hand: hands[at] ?? BLANK_HAND } })} />
          </section>
        )}
        {fixing && (
          <Dialog title={`Correct hand ${fixing.at + 1}`} onClose={() => set({ fixing: undefined })}>
            <HandForm
              {...form}
              hand={fixing.hand}
              deed="Save the correction"
              onDone={(hand) => write((old) => withHands(old, old.hands.toSpliced(fixing.at, 1, hand)))}
            >
              <Button
                warning={`Hand ${fixing.at + 1} will be taken off the sheet.`}
                onClick={() => write((old) => withHands(old, old.hands.toSpliced(fixing.at, 1)))}
              >
                Remove
              </Button>
            </HandForm>
          </Dialog>
        )}
      </main>
    </>
  );
}

/** The ways in which the sheet leaves the pad. */
function Handing({ game, isOver }: { game: Game; isOver: boolean }) {
  const file = new File([textOf(sheetOf(game))], fileNameOf(game), { type: "text/plain" });
  const keep = () => save(file.name, file, file.type);
  const share = () => navigator.share({ files: [file] }).catch((error: Error) => error.name === "AbortError" || keep());
  return (
    <>
      <Button kind={isOver ? "primary" : undefined} onClick={keep}>
        Save the sheet
      </Button>
      {navigator.canShare?.({ files: [file] }) && <Button onClick={share}>Share the sheet</Button>}
    </>
  );
}
