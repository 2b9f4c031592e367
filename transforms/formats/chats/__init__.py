"""Chats, transcripts and subtitles, as unlabelled turns. May import `dialog` and what it may."""
