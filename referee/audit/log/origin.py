"""LOG-3, LOG-4. Where a log comes from: its seal, and the receipts that players kept."""

from collections.abc import Sequence

from referee.audit.log.entries import LogJudge
from referee.engine.state import OVER
from referee.log.notation import Receipted
from referee.log.order import Due, next_step
from referee.log.seal import Seal, is_signed


def false_seal(seal: Seal, keys: Sequence[str], judge: LogJudge | None, hashes: Sequence[str]) -> str | None:
    """`hashes` are those of all the entries. A log of a newer release has no judge."""
    if not is_signed(seal):
        return "The seal's signature does not match the seal."
    if keys and seal.key not in keys:
        return f"The log is sealed with the key {seal.key}, which is not among those given."
    if judge and seal.game_id != judge.table.opening.game_id:
        return "The seal belongs to another game."
    if seal.seq != len(hashes):
        return f"The seal covers {seal.seq} entries, but the log has {len(hashes)}."
    if seal.hash != hashes[-1]:
        return "The entries are not those that were sealed: the chain was computed anew."
    if judge and judge.table.opening.commitment is None:
        return "The log is sealed, but entry 1 lacks a server's commitment to the deals."
    at_head = seal.head_seq == seal.seq
    if seal.head_seq < seal.seq or (at_head and seal.head_hash != seal.hash):
        return "The seal's head does not fit its last entry."
    if judge is None or judge.lost_at is not None:
        return None
    table = judge.table
    over = table.game.phase is OVER
    if seal.over != over or (over and not at_head):
        return "The seal and the log disagree on whether the game is over."
    if not over and (
        table.secret_due or (judge.in_mid_append if at_head else next_step(table) is not Due.DEAL)
    ):
        return "The log stops where no export does: entries that the server held are missing."
    return None


def weigh_receipt(receipt: Receipted, hashes: Sequence[str], seal: Seal | None, *, over: bool) -> bool | None:
    """Whether the log bears the receipt out; None if it does not reach that far."""
    seq, digest = receipt
    if seq <= len(hashes):
        return hashes[seq - 1] == digest
    if over or (seal is not None and seq == seal.head_seq and digest != seal.head_hash):
        return False
    return None
