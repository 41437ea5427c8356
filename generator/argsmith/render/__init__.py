"""Turn the model into files: one module per output."""
