"""The repository of games, and the commands that change them."""
