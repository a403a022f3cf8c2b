"""The ways of writing that may leave room for another reading."""

from enum import Enum, auto


class Form(Enum):
    ROWS = auto()
    """Cards with no seats, under no header."""
    LEADERS = auto()
    """Such a row names a player."""
    LEADERS_BEFORE_CARDS = auto()
    """It does so as in `N: AS 2S 3S 4S`."""
    COLUMNS = auto()
    LABELS = auto()
    """Cards with their seats, in an order that changes from trick to trick."""
    FIXED_LABELS = auto()
    FEW_FIXED_LABELS = auto()
    """One trick, or tricks that do not follow one another, are too few to show that the order is fixed."""
    SMALL_JOKER = auto()
    """SJ or HJ, where no other card has its suit first."""
    SEATS = auto()
    LETTERS = auto()
    """A seat's letter, where no letters seat the players."""
    COMPASS_TEAMS = auto()
    US = auto()
    UNNAMED_US = auto()
    LISTED_PLAYERS = auto()
    """Tricks by name, where only the order of a list seats the players."""
    LISTED_BIDDERS = auto()
    """A sheet, where only that order tells who are partners."""
    UNLABELLED_POINTS = auto()
    UNLABELLED_TOTALS = auto()
    """As the teams' columns are read, where the header does not say."""
    OPEN_MINUS = auto()
    """A result like `-4` on a bid of 4."""
    BARE_ROW = auto()
    """A sheet's row with numbers, but no bid and no word."""
    DIRECTORS_TOTALS = auto()
    """A director's row among running totals."""
    UNSIGNED_PENALTY = auto()
    """A sheet's row that says `penalty`, and has a number with no sign."""
    REPEATED_PENALTY = auto()
    """A director's points that may be those of another row or line."""
    LABEL_OR_NAME = auto()
    """A slip that starts like `Total Chaos 7`."""
    ADJUSTED_RESULT = auto()
    """A director's points, beside a result alone."""
