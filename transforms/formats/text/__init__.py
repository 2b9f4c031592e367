"""Running text, raw or with brackets in it. Of the families, may import json and chats."""
