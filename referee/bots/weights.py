"""What each fact about a card counts for, in choosing a lead or a card to throw.

The columns are the bidder, the bidder's partner and a defender with trumps, then the same three in no trump.
`make fit-bot` writes them. Only differences within a column mean anything.
"""

WeightTable = dict[str, dict[str, tuple[int, int, int, int, int, int]]]

WEIGHTS: WeightTable = {
    "trump": {
        "any": (-714, 0, -391, 0, 0, 0),
        "length": (86, 0, -51, 0, 0, 0),
        "outlasts them": (304, 0, 6, 0, 0, 0),
        "one of them is out": (-244, 0, -55, 0, 0, 0),
        "side winners": (89, 0, 120, 0, 0, 0),
        "side losers": (-92, 0, -2, 0, 0, 0),
        "best": (0, 0, 87, 0, 0, 0),
        "best alone": (0, 0, -139, 0, 0, 0),
        "draws all": (0, 0, 1382, 0, 0, 0),
        "sequence": (215, 0, -24, 0, 0, 0),
    },
    "winner": {
        "any": (-397, 846, 550, 393, 493, 413),
        "left cuts": (-154, -259, -747, 0, 0, 0),
        "right cuts": (-251, -484, -267, 0, 0, 0),
        "runs": (221, 43, 212, 293, 213, 395),
        "only one": (79, -168, -229, 9, -339, -509),
        "length": (125, 69, -7, 179, 64, 242),
        "out": (-20, -44, 20, -75, -66, -48),
        "partner opened": (208, -109, -116, 306, 257, 606),
        "they opened": (28, -44, -254, -257, -88, -631),
        "losers": (-55, -41, -49, 22, -64, -32),
        "last entry": (-79, 79, -53, -167, 177, 45),
        "they have none": (201, -8, -3, 192, 5, -54),
        "bidder has none": (0, 0, 648, 0, 0, 1043),
    },
    "loser": {
        "length": (32, 26, 42, 128, 129, 127),
        "out": (-89, 16, -64, -52, -54, -29),
        "better out": (56, -75, 25, -20, -47, -87),
        "solid": (-6, 102, -21, 188, 53, 86),
        "left cuts": (-153, -649, 562, 0, 0, 0),
        "bidder has none": (0, 0, -355, 0, 0, 518),
        "partner's share": (-170, 378, 609, 1941, 358, 672),
        "partner opened": (-5, 140, -179, 215, -123, 571),
        "they opened": (-155, 2, -93, -295, -530, -362),
        "singleton": (177, 118, 326, 24, 37, 103),
        "partner threw": (40, -77, 321, -362, -258, -473),
        "sequence": (-129, -218, 77, -15, -76, 68),
    },
    "throw": {
        "length": (-199, 14, 114, -118, -75, 61),
        "out": (-2, -30, 38, -15, 15, 38),
        "winner": (-283, 24, 79, -504, 159, 226),
        "rank": (-282, -307, -277, -295, -472, -340),
        "best": (-10, 16, 326, 16, 3, -55),
        "last guard": (-678, -551, -805, -963, -1016, -1107),
        "spare guard": (-209, -285, -314, -152, -479, -321),
        "they have none": (299, 149, 246, 225, 755, 659),
        "bidder has none": (0, 209, 779, 0, -31, 176),
    },
}
