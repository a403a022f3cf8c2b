import { classes } from "../ui/classes";
import { printable } from "../ui/printable";
import type { Entrant, Tally } from "./tally";

/** A column's key, its heading, and whether a narrow screen does without it. */
type Column = readonly [key: string, heading: string, minor?: boolean];

const RESULTS: Column[] = [
  ["wins", "Wins"],
  ["points", "Points"],
  ["games", "Games"],
];
const TIE_BREAKS: Column[] = [
  ["margin", "Margin"],
  ["hands", "Hands won"],
];
const DUPLICATE: Column[] = [
  ["boards", "Boards", true],
  ["matchpoints", "Matchpoints", true],
  ["percent", "Percent"],
];
const BIDS: Column[] = [
  ["bids_won", "Bids won", true],
  ["bids_made", "Made", true],
];
const LUCK: Column[] = [
  ["deals", "Deals", true],
  ["jokers", "Jokers", true],
  ["jokers_expected", "Chance", true],
  ["aces", "Aces", true],
  ["aces_expected", "Chance", true],
];

export function Teams({ tally, teams = tally.teams }: { tally: Tally; teams?: Entrant[] }) {
  const columns: Column[] = [
    ...RESULTS,
    ["bostons", "Bostons", !tally.rank_by.includes("bostons")],
    ...TIE_BREAKS.filter(([key]) => tally.rank_by.includes(key)),
    ...(tally.teams.some(({ boards }) => boards) ? DUPLICATE : []),
  ];
  const label = teams === tally.teams ? "Teams" : `Teams from ${printable(teams[0]?.name ?? "")} on`;
  return <Ranking label={label} kind="Team" rows={teams} columns={columns} />;
}

export function Players({ tally: { players } }: { tally: Tally }) {
  const place = ({ rank }: Entrant) => Number(rank ?? players.length + 1);
  const hasBids = players.some(({ bids_won }) => bids_won) || players.every(({ bids_known }) => bids_known);
  const columns = [...RESULTS, ...(hasBids ? BIDS : []), ...(players.some(({ deals }) => deals) ? LUCK : [])];
  const rows = players.map(withoutUnknownBids).sort((one, other) => place(one) - place(other));
  return <Ranking label="Players" kind="Player" rows={rows} columns={columns} />;
}

/** A sheet may name only the team that bid, and a 0 would say that this player never did. */
function withoutUnknownBids(player: Entrant): Entrant {
  return player.bids_known || player.bids_won ? player : { ...player, bids_won: null, bids_made: null };
}

function Ranking({ label, kind, rows, columns }: { label: string; kind: string; rows: Entrant[]; columns: Column[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll a table that is too wide
    <section class="ranking" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">
              <span class="spoken">Rank</span>
            </th>
            <th scope="col" class="name">
              {kind}
            </th>
            {columns.map(([key, heading, minor]) => (
              <th key={key} scope="col" class={classes(minor && "minor")}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at} class={classes(row.rank === 1 && "first")}>
              <td>{row.rank}</td>
              <th scope="row" class="name">
                <bdi>{printable(row.name)}</bdi>
              </th>
              {columns.map(([key, , minor]) => (
                <td key={key} class={classes(minor && "minor")}>
                  {`${row[key] ?? ""}`.replace("-", "−")}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Count({ tally: { games, complete } }: { tally: Tally }) {
  return (
    <p role="status" class={classes(!complete && "problem")}>
      {games ? `${games} game${games > 1 ? "s" : ""}.` : "No game could be counted."}
      {games > 0 && !complete && " The standings are incomplete."}
    </p>
  );
}
