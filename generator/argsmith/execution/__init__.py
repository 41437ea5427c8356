"""Run command lines on a parser: in this process, or in a child process."""
