"""A partial evaluator: it works out what the syntax trees settle, and runs none of their code."""
