"""`--run`: execute the script up to its parse call, and add what that shows to the reading.

`runner` starts `script_process` several times and talks to it in `messages`. There, `capturing`
and `environment` turn what the script made into data. Back here, `tracing` finds the source of that
data again, and `merging` combines it with what reading found.
"""
