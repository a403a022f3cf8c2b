import type { View } from "bid-whist-client";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { ContractWords } from "./Books";
import { count, nameOf, number, share, teamLabel, teamOf, teams } from "./words";

export function ScoreSheet({ view, onReplay }: { view: View; onReplay(hand: number): void }) {
  const sides = teams(view);
  return (
    <table class="score-sheet">
      <thead>
        <tr>
          <th scope="col">Hand</th>
          <th scope="col">Bid</th>
          {sides.map((team) => (
            <th key={team} scope="col">
              {teamLabel(view, team)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {view.results.map(
          ({ hand, contract, made, books, points, boston }) =>
            contract && (
              <tr key={hand}>
                <td>
                  <Button kind="quiet" label={`Replay hand ${hand}`} onClick={() => onReplay(hand)}>
                    {hand} <Icon name="replay" />
                  </Button>
                </td>
                <td>
                  <ContractWords contract={contract} brief />
                  <small class="muted">
                    {nameOf(view, contract.bidder)}: {made ? "made" : "set"},{" "}
                    {count(share(books, teamOf(contract.bidder)), "book")}
                  </small>
                  {boston > 0 && <strong class="boston-mark">Boston: {teamLabel(view, boston)}</strong>}
                </td>
                {sides.map((team) => (
                  <td key={team}>{share(points, team) ? number(share(points, team), "+") : "·"}</td>
                ))}
              </tr>
            ),
        )}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" colSpan={2}>
            Total
          </th>
          {sides.map((team) => (
            <td key={team}>{number(share(view.score, team))}</td>
          ))}
        </tr>
      </tfoot>
    </table>
  );
}
