"""Read schema files, check them and build the model: the only code that sees raw JSON."""
