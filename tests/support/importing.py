"""What the tests of both front ends ask of an import."""


def left_behind(notes):
    """The text of each line that was left behind -> why."""
    found = {}
    for origin, reasons in sorted(notes.left.items()):
        line = origin.path.read_text(encoding="utf-8").split("\n")[origin.line - 1]
        found[line.strip()] = "; ".join(reason.text for reason in reasons)
    return found
