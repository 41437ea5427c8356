"""Run command lines on a parser: in this process, or in a child process.

`bare`, `in_process`, `child` and `shell/` run in argsmith. The rest is also loaded by a user's
interpreter, so it needs only the standard library of Python 3.8, and its imports are relative.
"""
