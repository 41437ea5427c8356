"""Draw cases at random from the material in a file of inputs/.

| Key | Holds |
| --- | --- |
| `forms` | Command lines in which each `{POOL}` stands for a few pieces of that pool |
| `pools` | Pieces of a command line that are right by themselves |
| `mistakes` | Pieces that are wrong, at least in one style |
| `settings`, `wrong_settings` | Pieces of a config file |
| `variables`, `wrong_variables` | Pieces of the environment |
| `needed` | Settings that a config needs if it is to stand in for a command line |
| `presets` | Values for `namespace=` and `set_defaults` |
| `parameters` | Values of the schema's `x-parameters` |
| `entries` | The functions of callers.py to use besides the usual ones |
"""

import json
import random
import re
import shlex

import yaml

USUAL_ENTRIES = [
    *["parse_args"] * 6,
    "sys_argv",
    "parse_known_args",
    "parse_known_args",
    "namespace",
    "set_defaults",
    "parents",
    "extended",
    "extended_with_required",
]
STRAY_WORDS = ["--bogus", "--bogus=1", "-z", "stray", "--", "-5", "-", "''", "'-x y'"]
OWN_PIECES = [
    "--own 4",
    "--own=-4",
    "--own-list y",
    "--own-list y --own-list z",
    "--own-set colour=red",
    "--own-left",
    "--own-right far",
]
REQUIRED_OWN_PIECES = [
    *["--own 4 --own-left", "--own-right far --own 0"] * 3,
    "--own 4",
    "--own-left",
    "--own 4 --own-left --own-right near",
]
TAKE_OWN_FLAG = ("parents", "subclass", "build_export_with_parser")


class Drawer:
    """Draws the cases of one recording. The same name always gives the same cases."""

    def __init__(self, name, inputs, settings):
        self.random = random.Random(name)
        self.inputs = inputs
        self.settings = settings

    def case(self):
        entry = self.entry()
        case = {"entry": entry}
        if "parameters" in self.inputs and not entry.startswith("side_"):
            case["parameters"] = self.random.choice(self.inputs["parameters"])
        if self.settings.get("env_prefix") and self.chance(0.4):
            case["env"] = self.variables()
        if entry.endswith("from_config"):
            case["values"] = self.config(complete=True, may_be_wrong=True)
            return case
        if entry in ("namespace", "set_defaults"):
            case["values"] = self.random.choice(self.inputs["presets"])
        words = self.own_words(entry) + self.line()
        if self.settings.get("config") and self.chance(0.05 if entry == "parents" else 0.5):
            has_line = self.chance(0.75)
            case["files"] = self.files(complete=not has_line)
            if not has_line:
                words = self.own_words(entry)
            words = [f"--config={name}" for name in case["files"]] + words
        if entry == "parse_args" and self.settings.get("print_config") and self.chance(0.45):
            words.insert(0, "--print-config")
        elif self.settings.get("explain") and self.chance(0.03):
            words.insert(0, "--explain")
        case["line"] = shlex.join(words)
        return case

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, pieces, least, most):
        return self.random.choices(pieces, k=self.random.randint(least, most))

    def entry(self):
        entries = USUAL_ENTRIES + self.inputs.get("entries", [])
        if not self.settings.get("config"):
            return self.random.choice([name for name in entries if "from_config" not in name])
        return self.random.choice([*entries, "from_config", "from_config", *["parse_args"] * 3])

    def own_words(self, entry):
        """Return words for the flags that the caller adds."""
        pieces = []
        if entry == "extended":
            pieces = self.some(OWN_PIECES, 0, 3)
        elif entry == "extended_with_required":
            pieces = self.some(REQUIRED_OWN_PIECES, 1, 1)
        elif entry in TAKE_OWN_FLAG:
            pieces = self.some(["--own 4"], 0, 1)
        return shlex.split(" ".join(pieces))

    def line(self):
        def fill(match):
            return " ".join(self.some(self.inputs["pools"][match[1]], 0, 2))

        words = shlex.split(re.sub(r"\{(\w+)\}", fill, self.random.choice(self.inputs["forms"])))
        if self.chance(0.12):
            words += shlex.split(self.random.choice(self.inputs["mistakes"]))
        if words and self.chance(0.3):
            self.disturb(words)
        return words

    def disturb(self, words):
        """Change one place of a command line, as a hasty user might."""
        index = self.random.randrange(len(words))
        word = words[index]
        change = self.random.choice(["join", "respell", "shorten", "drop", "insert"])
        if change == "drop":
            del words[index]
        elif change == "insert" or not word.startswith("--"):
            words[index:index] = shlex.split(self.random.choice(STRAY_WORDS))
        elif change == "join":
            words[index : index + 2] = ["=".join(words[index : index + 2])]
        elif change == "respell":
            words[index] = "--" + word[2:].translate(str.maketrans("-_", "_-"))
        else:
            words[index] = word[:-1]

    def variables(self):
        pieces = self.some(self.inputs["variables"], 1, 2)
        if self.chance(0.12):
            pieces.append(self.random.choice(self.inputs["wrong_variables"]))
        return merge(pieces)

    def config(self, complete, may_be_wrong):
        pieces = self.some(self.inputs["settings"], 1, 3)
        if complete:
            pieces.insert(0, self.inputs.get("needed", {}))
        if may_be_wrong and self.chance(0.15):
            pieces.append(self.random.choice(self.inputs["wrong_settings"]))
        return merge(pieces)

    def files(self, complete):
        files = {}
        for stem in "abc"[: self.random.choice([1, 1, 2, 2, 3])]:
            suffix = self.random.choice(["json", "toml", "yaml"])
            # Whether YAML has the wrong type depends on its quoting, which written cases cover.
            config = self.config(complete and stem == "a", may_be_wrong=suffix != "yaml")
            if suffix == "yaml":
                files[f"{stem}.yaml"] = yaml.safe_dump(config, sort_keys=False)
            elif suffix == "toml" and "null" not in json.dumps(config):
                files[f"{stem}.toml"] = "\n".join(toml_entries(config))
            else:
                files[f"{stem}.json"] = json.dumps(config)
        return files


def merge(pieces):
    """Return one mapping with the keys of all, at every depth. The last value wins."""
    merged = {}
    for piece in pieces:
        for key, value in piece.items():
            if isinstance(value, dict) and isinstance(merged.get(key), dict):
                merged[key] = merge([merged[key], value])
            else:
                merged[key] = value
    return merged


def toml_entries(config):
    for key, value in config.items():
        if isinstance(value, dict):
            yield f"{key} = {{{', '.join(toml_entries(value))}}}"
        else:
            yield f"{key} = {json.dumps(value)}"
