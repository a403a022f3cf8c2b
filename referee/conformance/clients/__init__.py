"""`referee conform --client`: a client plays short games, in each of which something goes wrong or is unusual.

    client -> proxy (breaks connections) -> tap (reads and changes messages) -> a real referee

`checks` has the games, and `table` plays the other three seats and judges the client.
"""
