"""Write a description as a schema that loads. Nothing here knows any front end."""

from argsmith.importers.writer.pruning import WrittenSchema, write_schema

__all__ = ["WrittenSchema", "write_schema"]
