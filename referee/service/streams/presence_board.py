"""What each node tells the others of its seats' streams, through the store's settings.

The setting "presence" lists the nodes, each with the time of its last sign of life and the version of its report.
The report is a setting of its own, so it is written and read only when it has changed.
"""

import json
import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from referee.service.runtime.settings import get_setting, set_setting
from referee.store import Store

_NODES = "presence"
_DAMAGE = (ValueError, TypeError, AttributeError, RecursionError)


class Report(NamedTuple):
    connected: Collection[str]
    left: Mapping[str, int]
    """When each of these seats lost its last stream on the node."""


class Peer(NamedTuple):
    seen: int
    version: int
    report: Report


class PresenceBoard:
    def __init__(self, store: Store) -> None:
        self._store, self._node = store, os.urandom(8).hex()
        self._nodes_text: str | None = None
        self._report_text: str | None = None
        self._version = 0
        self._peers: dict[str, Peer] = {}

    async def peers(self) -> Mapping[str, Peer]:
        self._nodes_text = await get_setting(self._store, _NODES)
        peers = {}
        for node, (seen, version) in _nodes(self._nodes_text).items():
            if node != self._node:
                known = self._peers.get(node)
                is_current = known is not None and known.version == version
                report = (
                    known.report
                    if known and is_current
                    else _report(await get_setting(self._store, _name(node)))
                )
                peers[node] = Peer(seen, version, report)
        self._peers = peers
        return peers

    async def publish(self, now: int, report: Report, dead: Collection[str]) -> None:
        """The `dead` nodes are taken off the board, so `report` must cover their seats."""
        is_listed = self._node in _nodes(self._nodes_text)
        if not (is_listed or dead or report.connected or report.left):
            return
        text = json.dumps([" ".join(report.connected), report.left], separators=(",", ":"))
        if text != self._report_text or not is_listed:
            self._version += 1
            await set_setting(self._store, _name(self._node), text, self._report_text)
            self._report_text = text
        while True:
            living = {node: state for node, state in _nodes(self._nodes_text).items() if node not in dead}
            wanted = json.dumps(living | {self._node: (now, self._version)})
            self._nodes_text = await self._store.swap(_NODES, self._nodes_text, wanted)
            if self._nodes_text == wanted:
                break
        for node in dead:
            await set_setting(self._store, _name(node), "")


def _name(node: str) -> str:
    return f"{_NODES} {node}"


def _nodes(text: str | None) -> dict[str, tuple[int, int]]:
    try:
        return {node: (int(seen), int(version)) for node, (seen, version) in json.loads(text or "").items()}
    except _DAMAGE:
        return {}


def _report(text: str | None) -> Report:
    try:
        connected, left = json.loads(text or "")
        return Report(frozenset(connected.split()), {seat: int(at) for seat, at in left.items()})
    except _DAMAGE:
        return Report((), {})
