"""One module for each command, with `main(words)`."""
