"""One file for each command, which is the function of the file's name."""
