"""Read, run and draw Cometune's work from Python."""
