"""A program that runs one command-line module on case after case, and says what it did.

It runs on the user's interpreter: Python 3.8 or later, and only the standard library. It reads a
line of JSON that holds a `Subject`, and then answers each line that holds a `Request` with a line
that holds the fields of `verify.comparing.Observation`.

The subject's imports are loaded once. Each case gets a fork, an empty folder, and a fixed
environment, clock and seed. While exploring, the fork is made where the subject first needs its
command line, so a large parser is built once; a case whose variables or files would have been read
before that gets a whole run.
"""
