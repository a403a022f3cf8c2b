"""The example site as a process, and a member who uses it without a browser."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlencode

from tests.needs import ROOT
from tests.web_channel import fetch, post


@contextmanager
def club_site(folder, url=":0", python=sys.executable, grace=600, database=""):
    """Gives its URL and its process. With `url`, it takes the same port again."""
    command = [python, ROOT / "docs/examples/club_site.py", folder, url.rpartition(":")[2].rstrip("/")]
    env = os.environ | {"CLUB_GRACE_SECONDS": str(grace), "CLUB_DATABASE": database}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield process.stdout.readline().split()[-1], process
        finally:
            process.kill()


def results(folder):
    with closing(sqlite3.connect(folder / "club.db")) as club:
        return club.execute(
            "SELECT name, outcome FROM results JOIN members ON id = member ORDER BY name"
        ).fetchall()


class Member:
    def __init__(self, url, name):
        self.url, self._cookie = url, ""
        self._cookie = (
            self.ask("sign-in", name=name, password="secret").headers["set-cookie"].partition(";")[0]
        )

    def ask(self, path="", **form):
        return fetch(
            self.url + path.lstrip("/"), "POST" if form else "GET", urlencode(form), cookie=self._cookie
        )

    def others(self):
        """The ids of the members whom this one can seat."""
        return set(re.findall(r'<option value="(\w+)"', self.ask().body.decode()))

    def call(self, table, rpc, **request):
        """With the token that the site gives for this table."""
        [token] = re.findall(r'src="/whist/#(\w+)"', self.ask(table).body.decode())
        answer = post(f"{self.url}whist/", rpc, json.dumps(request), authorization=f"Bearer {token}")
        return json.loads(answer.body)
