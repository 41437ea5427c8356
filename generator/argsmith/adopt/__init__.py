"""Move a script to argsmith: import, verify and vendor."""
