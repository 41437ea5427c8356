"""A project on disk: its settings, and how its files differ from what the schemas give."""
