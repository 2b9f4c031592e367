"""Running text, raw or with brackets in it. May import `chats` and what it may."""
