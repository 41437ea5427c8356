"""The typed, frozen description of a schema. Every output is made from it."""
