"""What can go wrong besides a refusal."""


class Unreachable(ConnectionError):
    """No answer came in time. Unlike after `Refused`, a command may have counted."""


class CheckFailed(Exception):
    """What the server sent breaks its promises: it is faulty, or it cheats."""
