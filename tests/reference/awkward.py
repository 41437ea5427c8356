"""Text that looks like markup in some language, and a schema that has it in every place."""

import shlex

from hypothesis import strategies as st

PIECES = [
    *"\\`*_[]()<>&|~${}#!+-=%:.'\"^@/ aé学🙂",
    *[
        "```",
        "~~~",
        "**",
        "__init__",
        "<run>",
        "</code>",
        "<!--",
        "-->",
        "&amp;",
        "&#35;",
        "1.",
        "2)",
    ],
    *["---", "+++", ":::", "===", "(x)=", "[^1]", "[x]: y", "[a](b)", "[ ]", "![", "{{x}}", "$x$"],
    *[
        "{ref}`x`",
        "{.c}",
        ":f:",
        r"\begin{a}",
        r"\fB",
        r"\n",
        r"\"",
        ".SH",
        "'br",
        "--amp",
        "--name",
    ],
    *["www.a.example/", "http://a.example/_x"],
    "<img src=x onerror=alert(1)>",
]

ADDRESS = "https://example.org/~a/__init__.py?b=1&c=2#L3"
NAMES = ["a.b", "a_b", "A_B", "学習率", "*", "_", "<b>", "x]:y", "1"]
_TITLES = ["", " ", "???", "1. #", "a: b"]
ODD_NAMES = {
    "title": "",
    "x-parser": {"style": "stock", "spelling": "underscore", "usage": " ", "epilog": " "},
    "x-groups": {f"g{i}": {"title": title} for i, title in enumerate(_TITLES)},
    "properties": {
        name: {"type": "string", "x-group": f"g{i % 5}", "x-metavar": "`M`", "description": " "}
        for i, name in enumerate(NAMES)
    },
    "dependentRequired": {name: ["1"] for name in NAMES[:-1]},
    "x-steps": [{"print": ""}, {"if": "True", "then": []}, {"description": " ", "print": " "}],
}

texts = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6)
    .map(lambda pieces: " ".join("".join(pieces).split()))
    .filter(bool)
)


def schema(text):
    message = text.replace("{", "{{").replace("}", "}}")
    return {
        "title": text,
        "description": text,
        "x-groups": {"group": {"title": f"G{text}", "description": f"{text} (group)"}},
        "properties": {
            "name": {"type": "string", "description": f"{text} (argument)", "x-group": "group"},
            "mode": {"enum": [f"={text}", "x"], "default": "x"},
            "tag": {"type": "string", "default": f"v{text}"},
            "run": {"type": "object", "x-command": {}, "title": f"{text} (command)"},
        },
        "x-steps": [
            {"description": f"{text} (step)", "set": "args.tag", "to": repr(text)},
            {"warn": f"w {message}"},
        ],
        "examples": [{"name": f"e{text}"}],
    }


def missing(text, shown, *, headings=True):
    """The places of `schema(text)` whose text is not in what a reader sees."""
    expected = [f"{text} ({place})" for place in ("group", "argument", "command", "step")]
    expected += [f"Default: --tag {shlex.quote(f'v{text}')}", shlex.quote(f"e{text}")]
    expected += [f"{shlex.quote(f'={text}')}", f'the warning "w {text}"']
    if headings:
        expected.append(f"G{text}")
    lines = [line.strip() for line in shown.splitlines()]
    absent = [part for part in expected if part not in shown]
    if text not in lines:
        absent.append(text)
    return absent
