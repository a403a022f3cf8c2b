"""What each fact about a card counts for, in choosing a lead or a card to throw.

The columns are the bidder, the bidder's partner and a defender with trumps, then the same three in no trump.
They were fitted by playing out every choice in hands that the bot played against itself. Only differences
within a column mean anything.
"""

WeightTable = dict[str, dict[str, tuple[int, int, int, int, int, int]]]

WEIGHTS: WeightTable = {
    "trump": {
        "any": (-31, 0, -2, 0, 0, 0),
        "length": (20, 0, -5, 0, 0, 0),
        "outlasts them": (10, 0, 8, 0, 0, 0),
        "one of them is out": (-30, 0, 2, 0, 0, 0),
        "side winners": (6, 0, 3, 0, 0, 0),
        "side losers": (-14, 0, -9, 0, 0, 0),
        "best": (0, 0, 30, 0, 0, 0),
        "best alone": (0, 0, -29, 0, 0, 0),
        "draws all": (0, 0, 56, 0, 0, 0),
        "sequence": (13, 0, -4, 0, 0, 0),
    },
    "winner": {
        "any": (15, 14, 14, 35, 19, 29),
        "left cuts": (5, 0, -18, 0, 0, 0),
        "right cuts": (-8, 1, 16, 0, 0, 0),
        "runs": (21, 5, 11, 49, 18, 22),
        "only one": (-4, 4, -20, -4, -8, -30),
        "length": (13, 4, 7, 27, 6, 18),
        "out": (-3, 7, 0, -13, -12, 0),
        "partner opened": (0, 4, 12, 20, 24, 27),
        "they opened": (-16, 1, -14, -9, -2, -41),
        "losers": (-6, 4, -3, 0, -10, -3),
        "last entry": (6, 6, 14, -8, -1, -12),
        "they have none": (10, 1, -2, 30, 0, 0),
        "bidder has none": (0, 0, 22, 0, 0, 90),
    },
    "loser": {
        "length": (10, -3, 9, 16, -2, 12),
        "out": (-8, 1, -4, -9, -14, 1),
        "better out": (5, 1, -4, -4, -5, -13),
        "solid": (4, -12, 2, 14, 12, 9),
        "left cuts": (8, -2, 39, 0, 0, 0),
        "bidder has none": (0, 0, 5, 0, 0, 71),
        "partner's share": (14, 3, 31, 193, -4, 31),
        "partner opened": (0, 20, 10, 13, -3, 42),
        "they opened": (3, -18, -26, -28, -51, -43),
        "singleton": (-18, 3, 11, -24, -22, 3),
        "partner threw": (13, 9, 23, -32, 29, -61),
        "sequence": (-7, -8, -8, 3, -5, -3),
    },
    "throw": {
        "length": (-5, 11, 5, 3, 7, -7),
        "out": (-1, -6, 2, -1, -1, 2),
        "winner": (-30, -9, -5, -43, -18, -8),
        "rank": (-7, -13, -21, -42, -23, -29),
        "best": (-13, -1, 29, 33, -45, -32),
        "last guard": (-30, -32, -75, -93, -61, -146),
        "spare guard": (-4, -9, -23, 6, -47, -25),
        "they have none": (13, 4, -2, 26, 12, 33),
        "bidder has none": (0, 6, 43, 0, 11, 2),
    },
}
