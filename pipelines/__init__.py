"""One module a command: options in, summary out. May import `job`, `runtime` and what they may."""
