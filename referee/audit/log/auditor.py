"""The audit of one of our own logs: chain, seal and receipts, with every entry judged again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from referee.audit.finding import Fault, Finding, verdict_on
from referee.audit.log.entries import LogJudge
from referee.audit.log.origin import false_seal, weigh_receipt
from referee.audit.report import Report
from referee.audit.report_data import HostEnding
from referee.engine.events import Ending
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS
from referee.engine.state import OVER
from referee.log.canonical import MAX_LINE_CHARS, read_object
from referee.log.codec import NewerFormat
from referee.log.entries import GENESIS, BadEntry, read_entry, read_link
from referee.log.files import is_seal, log_lines
from referee.log.notation import Receipted
from referee.log.seal import Seal
from referee.records.record import Unreadable

Lines = Sequence[tuple[int, str]]


_GIVE_THE_KEY = "Give the server's with --public-key."


def audit_log(text: str, keys: Sequence[str], receipts: Sequence[Receipted]) -> Report:
    """Raises `Unreadable`."""
    lines = log_lines(text)
    if len(lines) > 2 and re.fullmatch(r"```\w*", lines[0][1]) and lines[-1][1] == "```":
        lines = lines[1:-1]  # pasted into a message
    _check_frame(lines)
    seal_line = lines.pop() if is_seal(lines[-1][1]) else None
    judge, hashes, broken, newer = _follow_chain(lines)
    if newer and not broken:
        sealed = seal_line and _read_seal(*seal_line, keys, None, hashes)
        if not isinstance(sealed, Finding):
            raise newer
        broken = sealed
    if judge is None or newer:
        found = broken or Finding(Fault.BAD_SEAL, "LOG-3", "The file holds a seal and no entries.")
        return Report(kind="log", verdict=verdict_on([found], all_checked=False), findings=(found,))
    judge.finish()
    audit = _LogAudit(
        judge,
        hashes,
        [attrs.evolve(each, line=lines[each.seq - 1][0]) for each in judge.findings if each.seq],
    )
    if broken is None:
        audit.proved.append(f"Chain: all {len(hashes):,} entries follow from entry 1.")
        audit.check_seal(seal_line, keys)
    else:
        audit.findings.append(broken)
        audit.proved.append(f"Chain: entries 1 to {len(hashes):,} follow from entry 1. Only they are shown.")
        audit.unchecked.append(
            f"Entries from {len(hashes) + 1:,} on, and the log's origin: the chain breaks there."
        )
    for receipt in receipts:
        audit.check_receipt(receipt)
    return audit.report()


def _check_frame(lines: Lines) -> None:
    """Faults of the file, as against faults of the log in it."""
    number, line = lines[0]
    if line == "{" or re.match(r"\[\s*(?:\{|$)", line):
        fix = "jq -c" if line == "{" else "jq -c '.[]'"
        raise Unreadable(number, f"A log has one entry a line. To write it that way again, run: {fix}")
    if line.startswith(">"):
        raise Unreadable(number, "This log is quoted from a message. Remove the > before each line.")
    for number, line in lines:
        if len(line) > MAX_LINE_CHARS:
            raise Unreadable(number, f"The line is longer than {MAX_LINE_CHARS:,} characters.")
    number, line = lines[0]
    try:
        read_object(line)
    except Malformed as error:
        if len(lines) == 1 or not line.startswith("{"):
            raise Unreadable(number, f"A log starts with its first entry, but {error}.") from None
    for at in range(len(lines) - 1, 0, -1):
        if lines[at][1].startswith("{"):
            if at + 1 < len(lines):
                raise Unreadable(lines[at + 1][0], "This text is no part of the log above it. Remove it.")
            break


def _follow_chain(lines: Lines) -> tuple[LogJudge | None, list[str], Finding | None, Unreadable | None]:
    """The judge, the hash of each sound entry, and what is wrong with the first that is not.

    From an entry that only a newer release can read, the chain alone is followed.
    """
    judge, newer, digest = None, None, GENESIS
    hashes: list[str] = []
    for seq, (number, line) in enumerate(lines, 1):
        try:
            if newer:
                digest = read_link(line, seq, digest)[0]
            else:
                entry = read_entry(line, seq, digest)
                digest = entry.hash
                if judge is None:
                    judge = LogJudge(entry)
                else:
                    judge.take(entry)
        except NewerFormat as error:
            newer = Unreadable(number, f"The log needs a newer release: {error}.")
            digest = read_link(line, seq, digest)[0]
        except Malformed as error:
            bad = error if isinstance(error, BadEntry) else BadEntry(seq, str(error))
            reason, rule = (Fault.BROKEN_CHAIN, "LOG-2") if bad.broken_chain else (Fault.BAD_ENTRY, "LOG-1")
            cause = "a seal stands in its place." if is_seal(line) else str(bad).partition(": ")[2]
            message = f"Entry {seq} is the first bad one: {cause}"
            return judge, hashes, Finding(reason, rule, message, seq=seq, line=number), newer
        hashes.append(digest)
    return judge, hashes, None, newer


def _read_seal(
    number: int, line: str, keys: Sequence[str], judge: LogJudge | None, hashes: Sequence[str]
) -> Seal | Finding:
    try:
        seal = Seal.from_json(read_object(line))
        fault = false_seal(seal, keys, judge, hashes)
    except Malformed as error:
        fault = f"The seal is damaged: {error}."
    return seal if fault is None else Finding(Fault.BAD_SEAL, "LOG-3", fault, line=number)


class _LogAudit:
    def __init__(self, judge: LogJudge, hashes: Sequence[str], findings: list[Finding]) -> None:
        self.judge, self.hashes, self.findings = judge, hashes, findings
        self.served = judge.table.opening.commitment is not None
        self.seal: Seal | None = None
        self.proved: list[str] = []
        self.unchecked: list[str] = []

    def check_seal(self, seal_line: tuple[int, str] | None, keys: Sequence[str]) -> None:
        if seal_line is None:
            if keys:
                message = (
                    f"The log stops after entry {len(self.hashes)} with no seal, so it may be cut or made up."
                )
                self.findings.append(Finding(Fault.BAD_SEAL, "LOG-3", message, seq=len(self.hashes) + 1))
            elif self.served:
                self.unchecked.append(
                    "Origin: the log lacks its seal, so it may be cut short or made up. Export it again."
                )
            else:
                self.unchecked.append(
                    "Origin is unchecked: no server kept this game, and anyone can write such a log."
                )
            return
        seal = _read_seal(*seal_line, keys, self.judge, self.hashes)
        if isinstance(seal, Finding):
            self.findings.append(seal)
            return
        self.seal = seal
        if keys:
            self.proved.append(f"Origin: the log is authentic, sealed with the given key {seal.key}.")
        else:
            self.proved.append(f"Seal: the log is as the holder of the key {seal.key} exported it.")
            self.unchecked.append(f"Origin is unchecked: anyone can make a key. {_GIVE_THE_KEY}")
        if seal.head_seq > seal.seq:
            why = "their hand was still being played at export"
            if self._stops_before_given_deal:
                why += ", or it was cut short. It is a given deal, which only the host's export then holds"
            self.unchecked.append(f"Entries {seal.seq + 1:,} to {seal.head_seq:,}: {why}.")

    @property
    def _stops_before_given_deal(self) -> bool:
        seal, table = self.seal, self.judge.table
        return (
            seal is not None
            and seal.head_seq > seal.seq
            and table.game.hand.number < table.opening.given_deals
        )

    def check_receipt(self, receipt: Receipted) -> None:
        seq = receipt[0]
        fits = weigh_receipt(receipt, self.hashes, self.seal, over=self.judge.table.game.phase is OVER)
        if fits is None:
            self.unchecked.append(
                f"The receipt for entry {seq:,} is not covered: this export stops before it."
            )
        elif fits:
            self.proved.append(f"Receipt: entries 1 to {seq:,} are those that its holder was sent.")
        else:
            message = (
                f"The receipt for entry {seq} does not match: its holder was sent another history, or game."
            )
            self.findings.append(Finding(Fault.BAD_RECEIPT, "LOG-4", message, seq=seq))

    def report(self) -> Report:
        judge, table = self.judge, self.judge.table
        end = table.game.sheet.end
        self._say_what_was_judged()
        return Report(
            kind="log",
            title=table.opening.game_id,
            rules=table.game.rules,
            verdict=verdict_on(self.findings, all_checked=self.seal is not None or not self.served),
            findings=tuple(self.findings),
            hands=tuple(judge.hands),
            score=judge.sheet.score,
            winner=judge.sheet.winner,
            ending=judge.sheet.ending,
            forfeit_by_host=judge.sheet.ending == Ending.FORFEIT and end is not None and end.by_host,
            ended_by_playing_host=self._host_ending(),
            rematch_of=table.opening.rematch_of,
            players={
                seat: player.player_id
                for seat in SEATS
                if (player := table.players.get(seat)) and player.player_id
            },
            given_deals=table.opening.given_deals,
            stops_before_given_deal=self._stops_before_given_deal,
            proved=tuple(self.proved),
            unchecked=tuple(self.unchecked),
            advice=(_GIVE_THE_KEY,),
            notes=tuple(self._notes()),
        )

    def _host_ending(self) -> HostEnding | None:
        host, end = self.judge.host, self.judge.table.game.sheet.end
        if host is None or end is None:
            return None
        for_own_team = end.reason is Ending.FORFEIT and end.by_host and end.winner is host.seat.team
        if for_own_team or end.reason is Ending.ABANDONED:
            return HostEnding(host.seat, host.player_id, end.reason, end.score)
        return None

    def _say_what_was_judged(self) -> None:
        judge, table = self.judge, self.judge.table
        dealt = table.game.hand.number
        if judge.shuffles:
            self.proved.append(
                f"Deals: {judge.shuffles} of {dealt} are the shuffles that entry 1 and the players' entropy fixed."
            )
        if not self.served:
            self.unchecked.append("The deals are unproved: the log holds no commitment to them.")
        elif table.secret_due:
            self.unchecked.append(f"The deal of hand {dealt}: its secret is not in the log.")
        if judge.lost_at is not None:
            self.unchecked.append(
                f"Moves and outcomes after entry {judge.lost_at:,}: the game cannot go on from it."
            )
        elif judge.moves and all(
            each.reason in (Fault.BAD_DEAL, Fault.BAD_SECRET) for each in judge.findings
        ):
            self.proved.append(f"Moves: all {judge.moves:,} are legal.")
            self.proved.append("Outcomes: each auction, trick and score is the one that the rules give.")

    def _notes(self) -> Iterator[str]:
        table = self.judge.table
        opening = table.opening
        if opening.given_deals > 0:
            first = "deal" if opening.given_deals == 1 else f"{opening.given_deals} deals"
            yield f"The host gave the first {first}, unshuffled, and so knew the cards."
        if opening.hosted:
            yield "This is a hosted game: the platform could see and play every seat."
        if self.judge.host:
            yield f"The host played {self.judge.host.seat.word}."
        if opening.rematch_of:
            yield f"This is the rematch of game {opening.rematch_of}."
        if opening.no_hints:
            yield "The server gave no hints. No log can show whether a player had other help."
        for seat, times in Counter(table.replaced).items():
            yield f"The host replaced {seat.word}{_times(times)}, and so could have taken that seat and seen its cards."
        if bots := [seat.word for seat in SEATS if table.is_bot(seat)]:
            yield f"The server's bot played {', '.join(bots)}."
        for seat, times in Counter(self.judge.timeouts).items():
            yield f"{seat.word} ran out of time{_times(times)}."
        for away, times in Counter(self.judge.sent_away).items():
            cover = f"a bot cover for {away.seat.word}{_times(times)}"
            if away.by_seat:
                yield f"{away.by_seat.word} had {cover}. The log does not show who was offline."
            else:
                yield f"The clock had {cover}, as that seat kept the table waiting."
        for result in table.game.sheet.results:
            if stopper := result.claimed_by or result.conceded_by:
                yield f"Hand {result.hand}: {stopper.word} {'claimed' if result.claimed_by else 'conceded'} the rest."
        for seat, times in table.absences.items():
            yield f"{seat.word} was away{_times(times)}. Moves that a bot made meanwhile: {self.judge.covered[seat]}."
        if self.served and self.judge.shuffles and not any(table.entropy.values()):
            yield "No player added entropy, so the operator could have picked the secrets, and with them the deals."


def _times(count: int) -> str:
    return f" {count} times" if count > 1 else ""
