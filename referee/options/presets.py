"""The presets as a form offers them to players."""

PRESET_WORDS = {
    "standard": ("Standard", "Two jokers and a kitty of six, which the bidder takes up. Game is 7."),
    "blind-kitty": ("Blind kitty", "Nobody takes up the kitty, and the dealer's left leads first."),
    "every-trick": ("Every trick", "Defenders score each of their books. Aces are low downtown."),
    "classic": ("Classic", "Bids start at 3, trump is named before the kitty, and no trump doubles."),
    "straight": ("Straight", "No jokers and no kitty: 13 cards each. Game is 5, and two sets lose."),
}
"""Each preset's title, and what marks it."""
