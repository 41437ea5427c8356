"""What the reference of a module says, in no particular format. `page.describe` builds it."""
