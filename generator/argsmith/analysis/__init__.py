"""What follows from the model alone, each worked out once and shared by all who need it."""
