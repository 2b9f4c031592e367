"""Web pages that work from disk: a corpus, and a response against its key."""
