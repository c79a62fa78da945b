"""One module per command, with a function of its name that takes a job and gives a draft."""
