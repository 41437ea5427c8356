"""A command line as plain data: what every front end produces and the schema writer consumes.

Nothing here knows how a script was read, or how a schema is spelled. Unlike the model, a
description has not been checked, and its parts point into the script and not into a schema.
"""
