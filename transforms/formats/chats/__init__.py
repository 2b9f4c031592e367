"""Chats, transcripts and subtitles, as turns with no labels. May import dialog and json."""
