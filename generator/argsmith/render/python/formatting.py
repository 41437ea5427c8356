"""The one place that calls black, which has no public API: keep to `format_str` and `Mode`."""


def format_source(source: str) -> str:
    import black  # slow, and no other output needs it

    return black.format_str(source, mode=black.Mode(target_versions={black.TargetVersion.PY38}))
