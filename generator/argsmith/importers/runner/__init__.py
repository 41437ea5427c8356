"""`--run`: execute the script up to its parse call, and add what that shows to the reading."""
