"""One module per command of `argsmith`; each has `run(args) -> exit status`."""
