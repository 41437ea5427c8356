"""What a page says of sections, variants, maps, presets, old names and layers."""

import inspect
import shlex

import pytest

from argsmith.render import markdown, python
from argsmith.schema.loader import load
from reference.readers import man_of, markdown_of, page_of, parts
from support.needs import ROOT
from support.project import import_file, module_of

INT = {"type": "integer"}
TEXT = {"type": "string"}
SWITCH = {"type": "boolean"}
OPTIONAL = {"type": ["object", "null"]}


def section(keywords=None, /, **properties):
    return {"type": "object", "properties": properties, **(keywords or {})}


def command(keywords=None, /, **properties):
    parser = {"config": True, "env_prefix": "D"}
    return {"x-argsmith": 2, "x-parser": parser, **section(keywords, **properties)}


def variant(name, keywords=None, /, **properties):
    return {"properties": {"name": {"const": name}, **properties}, **(keywords or {})}


def variants(*branches, default=None):
    return {"type": "object", "oneOf": branches} | (
        {"default": {"name": default}} if default else {}
    )


def example_lines(part):
    lines = [listing.replace("\\\n", "") for listing in part.listings]
    return [shlex.split(line) for line in lines]


@pytest.fixture(scope="module")
def finetune(tmp_path_factory):
    """The page of the example, and its module."""
    model = load(ROOT / "schemas" / "finetune.schema.yaml")
    path = tmp_path_factory.mktemp("finetune") / "finetune.py"
    path.write_text(python.draft(model), encoding="utf-8")
    return parts(markdown.render(model)["finetune.md"]), import_file(path)


def test_the_examples_and_defaults_of_fine_tuning_run_as_pasted(finetune):
    page, module = finetune
    lora, lion = (module.parse_args(words[2:]) for words in example_lines(page["examples"]))
    assert (lora.lora.r, lion.optimizer.name, lion.optimizer.lr) == (16, "lion", 3e-6)
    tried = 0
    for part in page.values():
        start = ["--model.name", "m", "--lora", "{}", "--sharding", "{}"]
        for text in part.facts("Only if"):
            holder, _, name = text.split()
            start += [f"--{holder}", name]
        for text in part.facts("Default"):
            if text.startswith("--"):
                assert module.parse_args(start + shlex.split(text)) == module.parse_args(start)
                tried += 1
    assert tried > 30


def test_a_section_is_turned_on_and_off_as_the_page_says(finetune):
    page, module = finetune
    entry, start = page["lora"], ["--model.name", "m"]
    assert entry.facts("Default") == ["off"]
    on = entry.facts("Turned on by")[0].partition(", or ")[2]
    off = entry.facts("Turned off by")[0].partition(";")[0]
    assert module.parse_args(start + shlex.split(on)).lora.r == 8
    assert module.parse_args([*start, "--preset", "qlora", *shlex.split(off)]).lora is None
    assert page["model"].facts("Turned off by") == []


def test_a_preset_lists_values_that_give_the_same_run(finetune):
    page, module = finetune
    assert page["preset"].links == ["preset-debug", "preset-qlora", "preset-node"]
    name, description, *values = page["preset-qlora"].lines
    assert description == "Adapters on 4-bit weights, for one small GPU."
    words = shlex.split(" ".join(f"--{line.replace(': ', ' ')}" for line in values))
    start = ["--model.name", "m"]
    assert module.parse_args(start + words) == module.parse_args([*start, "--preset", name])


def test_layers_and_what_gives_way(finetune):
    page, _ = finetune
    layers = page["layers"]
    assert [line.split()[1] for line in layers.lines[1:6]] == [
        "defaults.", "preset", "file", "variables.", "wherever"
    ]  # fmt: skip
    assert layers.facts("Rule 1") == [
        "--train.loss-scale goes if a higher layer breaks what it needs"
    ]
    assert layers.facts("Rule 2")[0].startswith("of --train.epochs and --train.max-steps, ")
    assert "__ stands for the dot" in page["environment"].lines[1]
    assert page["environment"].facts("FT_OPTIMIZER__BETAS") == [
        "It gives --optimizer.betas (adamw), --optimizer.betas (lion)."
    ]


@pytest.mark.parametrize(("version", "yielding"), [(1, []), (2, ["Rule 2"])])
def test_only_the_rules_that_give_way_are_said_to(tmp_path, version, yielding):
    rules = {"dependentRequired": {"a": ["b"]}, "not": {"required": ["b", "c"]}}
    presets = {"x-presets": {"p": {"values": {"b": 1}}}}
    schema = command(rules | presets, a=INT, b=INT, c=INT) | {"x-argsmith": version}
    lines = page_of(tmp_path, schema)["layers"].lines
    assert [line.partition(":")[0] for line in lines if line.startswith("Rule")] == yielding


def test_headings_follow_the_tree(tmp_path):
    inner = variants(variant("x", n=INT), variant("y"))
    outer = variants(variant("a", sub=inner, k=INT), variant("b", sub=section(n=TEXT)), default="b")
    outer["properties"] = {"shared": section(m=INT), "lr": INT}
    page = page_of(tmp_path, command(o=outer))
    titles = [part.title for part in page.values()]
    assert titles[titles.index("Section o") : titles.index("Layers")] == [
        "Section o", "o", "o.name", "o.lr",
        "Section o.shared", "o.shared", "o.shared.m",
        "Variant a of o", "o.k (a)",
        "Section o.sub (a)", "o.sub (a)", "o.sub.name (a)",
        "Variant x of o.sub (a)", "o.sub.n (a, x)",
        "Variant y of o.sub (a)",
        "Variant b of o",
        "Section o.sub (b)", "o.sub (b)", "o.sub.n (b)",
    ]  # fmt: skip
    assert "are a and b; the default is b." in page["section-o"].lines[0]
    assert "are x and y, and one must be chosen." in page["section-osub-a"].lines[0]
    assert page["variant-a-of-o"].lines == ["Choose it with --o.name a."]
    assert page["osubn-a-x"].facts("Only if") == ["o is a and o.sub is x"]
    assert page["osubn-a-x"].links == ["o", "osub-a"]


def test_a_new_variant_moves_no_anchor(tmp_path):
    old, new = variant("b", n={**INT, "default": 1}), variant("a", n={**TEXT, "default": "x"})
    before = page_of(tmp_path, command(o=variants(old, variant("c"))))
    after = page_of(tmp_path, command(o=variants(new, old, variant("c"))))
    assert before["on-b"] == after["on-b"]
    assert after["on-a"].facts("Default") == ["--o.n x"]


def test_a_rule_of_one_variant_is_not_noted_in_another(tmp_path):
    needs = {"dependentRequired": {"n": ["m"]}}
    optimizer = variants(variant("a", n=INT), variant("b", needs, n=INT, m=INT), default="a")
    page = page_of(tmp_path, command(o=optimizer))
    assert (len(page["on-a"].facts("Rule 1")), len(page["on-b"].facts("Rule 1"))) == (0, 1)
    assert set(page["rules"].links) == {"oname", "on-b", "om-b"}


def test_required_under_a_guard_is_said_once(tmp_path):
    needed = {"required": ["n"]}
    optimizer = variants(variant("a", needed, n=INT), variant("b", needed, n=INT), default="a")
    page = page_of(tmp_path, command(s=section(OPTIONAL | needed, n=INT), o=optimizer))
    assert page["sn"].facts("Required") == ["if s is on"]
    assert page["on-b"].lines[1:3] == ["Only if: o is b", "Required: yes, in that case"]
    assert page["sn"].facts("Default") == []
    assert "rules" not in page
    assert page["synopsis"].listings == ["python demo.py [OPTIONS] --o.n N\n"]


def test_groups_inside_an_optional_section(tmp_path):
    groups = {"x-groups": {"length": {"exclusive": True, "required": True}, "extra": {}}}
    member = {**INT, "x-group": "length"}
    inner = section(OPTIONAL | groups, a=member, b=member, c={**INT, "x-group": "extra"})
    page = page_of(tmp_path, command(s=inner))
    assert page["rules"].lines[1:] == ["if s is on, give exactly one of --s.a and --s.b"]
    assert page["synopsis"].listings == ["python demo.py [OPTIONS]\n"]
    assert {"sa", "sb", "sc"} <= page.keys()


def test_a_map(tmp_path):
    item = {"enum": ["x", "y"]}
    modes = {"type": "object", "additionalProperties": item, "default": {"a": "x"}}
    schema = command(modes=modes, n={**INT, "description": "As --modes.a says."})
    page = page_of(tmp_path, schema)
    assert page["modes"].facts("Choices") == ["x or y, for each value"]
    assert page["modes"].facts("One key") == [
        (
            "--modes.KEY VALUE sets it, and --modes.KEY null removes it; "
            "what is given replaces the whole default"
        )
    ]
    assert module_of(tmp_path, schema).parse_args(["--modes.b", "y"]).modes == {"b": "y"}
    assert page["n"].links == ["modes"]


def test_the_fields_of_objects_at_any_depth(tmp_path):
    layer = variants(variant("conv", size={**INT, "minimum": 1, "default": 3}), variant("pool"))
    block = section(
        {"required": ["id"]},
        id={**TEXT, "description": "Its name."},
        layers={"type": "object", "additionalProperties": layer},
    )
    blocks = {"anyOf": [{"type": "array", "items": block, "maxItems": 4}, {"type": "null"}]}
    entry = page_of(tmp_path, command(blocks=blocks))["blocks"]
    assert entry.facts("Limits") == ["must have at most 4 items"]
    assert entry.lines[-4:] == [
        "blocks[].id: a string; required. Its name.",
        "blocks[].layers: an object; by default none",
        'blocks[].layers.KEY.name: "conv" or "pool"; required',
        (
            "blocks[].layers.KEY.size: an integer; must be at least 1; by default 3; "
            "only if name is conv"
        ),
    ]


def test_every_kind_of_example_runs_as_pasted(tmp_path):
    examples = [
        {"o": {"name": "a", "n": 1}, "on": None, "off": {}},
        {"o": {"name": "b", "n": "it's"}, "mix": {"a b": 1}, "maybe": None},
        {"rows": [{"n": 1}, {"n": -2}], "off": {"n": -1}},
    ]
    optimizer = variants(
        variant("a", n=INT), variant("b", n={**TEXT, "examples": ["x"]}), default="a"
    )
    schema = command(
        {"examples": examples},
        o=optimizer,
        on=section(OPTIONAL | {"default": {}}, n=INT),
        off=section(OPTIONAL, n=INT),
        mix={"type": "object", "additionalProperties": INT},
        maybe={"type": ["boolean", "null"], "default": True},
        rows={"type": "array", "items": section(n=INT)},
    )
    page, module = page_of(tmp_path, schema), module_of(tmp_path, schema)
    pasted = [module.parse_args(words[2:]) for words in example_lines(page["examples"])]
    assert pasted == [module.from_config(example) for example in examples]
    assert page["on-b"].facts("Example") == ["--o.name b --o.n x"]


def test_old_names(tmp_path):
    lr = {**INT, "x-formerly": ["old_rate"]}
    schema = command({"x-removed": {"half": "use --o.lr"}}, o=section(lr=lr))
    page = page_of(tmp_path, schema)
    assert page["olr"].facts("Formerly") == ["--old-rate, the key old_rate, D_OLD_RATE"]
    history = page["renamed-and-removed"]
    assert history.facts("--old-rate") + history.facts("--half") == ["now --o.lr", "use --o.lr"]


def test_the_presets_of_a_subcommand(tmp_path):
    own = {"x-command": {}, "x-presets": {"short": {"values": {"s.n": 1}}}}
    presets = {"x-presets": {"long": {"values": {"fit": {"s": {"n": 9}}}}}}
    page = page_of(tmp_path, command(presets, fit=section(own, s=section(n=INT))))
    assert page["preset"].links == ["preset-long"]
    assert page["fit-preset"].links == ["preset-long", "fit-preset-short"]
    assert page["preset-long"].facts("fit.s.n") == ["9"]
    assert page["preset-long"].links == page["fit-preset-short"].links == ["fit-sn"]


def test_no_secret_shows(tmp_path):
    secret = {**TEXT, "writeOnly": True}
    values = {
        "o": {"name": "b", "n": "hunter2"},
        "login": {"word": "hunter2"},
        "keys": {"a": "hunter2"},
        "hosts": [{"word": "hunter2"}],
    }
    presets = {"p": {"values": values}, "q": {"values": {"keys.a": "hunter2"}}}
    schema = command(
        {"examples": [values], "x-presets": presets},
        o=variants(variant("a", n=TEXT), variant("b", n=secret), default="a"),
        login=section(
            {"writeOnly": True, "default": {"word": "hunter2"}},
            word=TEXT,
        ),
        keys={"type": "object", "additionalProperties": secret},
        hosts={"type": "array", "items": section(word={**secret, "default": "hunter2"})},
    )
    assert "hunter2" not in markdown_of(tmp_path, schema) + man_of(tmp_path, schema)
    page = page_of(tmp_path, schema)
    assert page["preset-p"].facts("o.n") == ["a secret"]
    assert "--o.name b --o.n N" in page["examples"].listings[0]


def test_nothing_hidden_shows(tmp_path):
    hidden = {**INT, "x-hidden": True, "x-formerly": ["covert_once"]}
    steps = [
        {"set": "args.s.covert", "to": "1"},
        {"print": "{getattr(args.s, 'covert')}"},
        {"defaults": "{'s': {'covert': 1}}"},
        {"set": "args.covert_all.n", "to": "1"},
    ]
    values = {"s": {"covert": 1, "n": 2}, "covert_all": {"n": 1}}
    schema = command(
        {"x-steps": steps, "examples": [values], "x-presets": {"p": {"values": values}}},
        s=section({"dependentRequired": {"covert": ["n"]}}, covert=hidden, n=INT),
        covert_all=section({"x-hidden": True}, n=INT, m={**INT, "x-hidden": False}),
    )
    assert "covert" not in (markdown_of(tmp_path, schema) + man_of(tmp_path, schema)).lower()
    assert page_of(tmp_path, schema)["preset-p"].lines == ["p", "s.n: 2"]


def test_a_step_links_to_the_member_that_it_sets(tmp_path):
    steps = {"x-steps": [{"set": "args.s.n", "to": "1"}]}
    assert page_of(tmp_path, command(steps, s=section(n=INT)))["steps"].links == ["sn"]


def test_steps_are_noted_under_the_members_that_they_touch(finetune):
    page, _ = finetune
    assert page["loraalpha"].facts("Changed by")[0].startswith("step 4.")
    assert page["trainaccumulation"].facts("Set by")[0].startswith("step 3.")
    assert page["trainbatch-size"].facts("Checked by")[0].startswith("step 2.")
    assert page["train"].links == page["lora"].links == []


def test_switches_that_differ_in_format_2(tmp_path):
    off = {**SWITCH, "x-action": "store_false", "x-dest": "pin"}
    page = page_of(tmp_path, command(amp={"type": ["boolean", "null"]}, unpinned=off))
    assert page["amp"].facts("Effect") == ["--no-amp turns it off, and --amp=null unsets it"]
    assert page["unpinned"].facts("Config key") == ["unpinned, where true stands for the flag"]


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"x-parser": {}},
        {"x-parameters": {"size": {**INT, "default": 1}}, "x-parsers": {"cnn": {}}},
        {"x-parameters": {"files": INT}},
        {"x-exports": {"resolve": "parse", "to_dict": "build", "UsageError": "class"}},
    ],
    ids=["usual", "no config", "parameters", "taken parameter", "taken names"],
)
def test_the_python_api_is_that_of_the_module(tmp_path, keywords):
    schema = command(keywords, s=section(n=INT))
    module = module_of(tmp_path, schema)
    listed = dict(line.split(": ", 1) for line in page_of(tmp_path, schema)["python-api"].lines[1:])
    assert listed["SArgs"] == "the type for s"
    assert {text.partition("(")[0] for text in listed} == set(module.__all__)
    for text in listed:
        name, bracket, _ = text.partition("(")
        if bracket:
            parameters = inspect.signature(getattr(module, name)).parameters.values()
            bare = [each.replace(annotation=each.empty) for each in parameters]
            assert text == f"{name}{inspect.Signature(bare)}"


@pytest.mark.parametrize(("version", "raises"), [(1, False), (2, True)])
def test_from_config_raises_in_format_2(tmp_path, version, raises):
    page = page_of(tmp_path, command(n=INT) | {"x-argsmith": version})
    assert ("raises UsageError" in page["python-api"].facts("from_config(mapping)")[0]) == raises
