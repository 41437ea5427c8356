"""Sections, optional sections, variants, maps and lists of objects, from every source."""

import argparse
import copy
import pickle

import pytest

from nested.example import number, variant


def test_defaults_are_nested_and_a_section_default_overrides_its_members(run):
    values = run()
    head = {"width": 32, "depth": 2}
    assert values["model"] == {"name": "tiny", "dtype": "bf16", "use_cache": True, "head": head}
    assert values["optimizer"] == {"name": "adam", "lr": 0.001, "beta1": 0.8, "eps": 1e-8}
    assert (values["lora"], values["sets"]) == (None, [{"path": "base", "weight": 1.0}])
    assert list(values)[:4] == ["model", "optimizer", "lora", "mix"]


def test_the_result_is_plain_namespaces(run):
    args = run.module.parse_args(["--lora.r", "2"])
    assert {type(each) for each in (args, args.model.head, args.sets[0])} == {argparse.Namespace}
    assert pickle.loads(pickle.dumps(args)) == copy.deepcopy(args) == args


def test_parses_share_nothing(run):
    parser = run.module.build_parser()
    first = parser.parse_args(["--optimizer", "sgd"])
    first.mix["x"] = first.sets[0].weight = first.model.head.width = 0
    assert parser.parse_args([]) == run.module.parse_args([])


@pytest.mark.parametrize(
    "given",
    [
        {"line": "--model.head.depth 5"},
        {"line": """--model '{"head": {"depth": 5}}'"""},
        {"line": """--model.head "{'depth': 5}" """},
        {"line": """--model '{"head.depth": 1}' --model.head.depth=5 --model '{}'"""},
        {"env": {"T_MODEL__HEAD__DEPTH": "5", "T_MODEL": '{"head": {"depth": 1}}'}},
        {"values": {"model": {"head": {"depth": 5}}}},
        {"values": {"model.head.depth": 5}},
        {"values": {"model": {"head.depth": 5}}},
    ],
)
def test_setting_one_member_resets_no_other(run, given):
    assert run(**given)["model"] == run()["model"] | {"head": {"width": 32, "depth": 5}}


@pytest.mark.parametrize(
    "flag", ["--no-model.use-cache", "--model.no_use_cache", "--model.use_cache=0"]
)
def test_a_nested_switch_turns_off(run, flag):
    assert run(flag)["model"]["use_cache"] is False


def test_own_flags_stand_beside_the_dotted_one(run):
    assert run("--lr 0.5") == run("--optimizer.lr 0.5") != run()


def test_an_optional_section(run):
    assert run("--lora.r 2")["lora"] == {"r": 2, "alpha": 16.0}
    assert run("--lora {}")["lora"] == run(env={"T_LORA": "{}"})["lora"] == {"r": 8, "alpha": 16.0}
    assert run("--lora {} --lora None")["lora"] is None
    assert (
        run.error("--lora null --lora.r 2")
        == "flag --lora.r cannot be used: flag --lora turns lora off"
    )


@pytest.mark.parametrize(
    "line",
    [
        "--optimizer.name lion --optimizer.eps 7",
        "--optimizer.eps 7 --optimizer lion",
        "--optimizer.name sgd --optimizer.eps 7 --optimizer lion",
        """--optimizer '{"eps": 7, "name": "lion"}'""",
    ],
)
def test_a_variant_has_its_own_type_and_default_for_a_shared_name(run, line):
    optimizer = run(line)["optimizer"]
    assert optimizer == {"name": "lion", "lr": 0.001, "beta1": 0.95, "eps": 7}
    assert type(optimizer["eps"]) is int


def test_each_variant_checks_a_shared_name_in_its_own_way(run):
    assert run("--optimizer.eps 0.5")["optimizer"]["eps"] == 0.5
    assert "expected an integer" in run.error("--optimizer lion --optimizer.eps 0.5")
    assert "must be at least 1" in run.error("--optimizer lion --optimizer.eps 0")


def test_a_map(run):
    assert run()["mix"] == {"web": 1.0}
    assert run("--mix.code 2 --mix.Wiki_en.v-2=0.5")["mix"] == {"code": 2.0, "Wiki_en.v-2": 0.5}
    assert run(values={"mix": {"a.b": 1}, "mix.c.d": 2})["mix"] == {"a.b": 1.0, "c.d": 2.0}
    assert run("--mix {}")["mix"] == {}
    assert run.error("--mix.web x") == "flag --mix.web: expected a number, not 'x'"
    assert "at least 0" in run.error("--mix.web -1")


def test_an_untyped_map_takes_literals_or_else_text(run):
    line = """--extra.a 1 --extra.b "[1, 'x']" --extra.c True --extra.d some/text --extra.e '"1"'"""
    assert run(line)["extra"] == {"a": 1, "b": [1, "x"], "c": True, "d": "some/text", "e": "1"}


def test_a_list_of_objects(run):
    wanted = [{"path": "a", "weight": 1.0}, {"path": "b", "weight": 2.0}]
    assert run("""--sets '{"path": "a"}' "{'path': 'b', 'weight': 2}" """)["sets"] == wanted
    assert run("""--sets "[{'path': 'a'}, {'path': 'b', 'weight': 2}]" """)["sets"] == wanted
    assert run("", "sets: [{path: a}, {path: b, weight: 2}]")["sets"] == wanted
    assert "must have the key path" in run.error("--sets {}")
    error = run.error("", {"sets": [{"path": "a"}, {"path": "b", "wieght": 2}]})
    assert error == "file a.json, key sets[1]: unknown key 'wieght'\ndid you mean weight?"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model": 3}, "file a.json, key model: expected keys and values, not int"),
        (
            {"model": {"head": None}},
            "file a.json, key model.head: expected keys and values, not null",
        ),
        ({"mix": [1]}, "file a.json, key mix: expected keys and values, not list"),
        ({"model": {"dtyp": 1}}, "file a.json: unknown key 'model.dtyp'\ndid you mean dtype?"),
        ({"model.name.x": 1}, "file a.json: unknown key 'model.name.x'"),
        (
            {"optimizer": {"momentum": 1}},
            "file a.json, key optimizer.momentum: it belongs to optimizer.name sgd, not adam",
        ),
        ({"optimizer": {"name": "sdg"}}, "file a.json, key optimizer.name: invalid choice: 'sdg'"),
        ({"lora.r": 1, "lora": {"r": 2}}, "file a.json, key lora.r: key lora.r gives it too"),
    ],
)
def test_a_bad_key_is_named_with_its_file(run, config, message):
    assert run.error("", config).startswith(message)


def test_help_has_a_heading_for_each_section_and_variant(run):
    text = run.module.build_parser().format_help()
    headings = [line for line in text.splitlines() if line.endswith(":") and line[0] != " "]
    variants = [f"optimizer: {name}:" for name in ("adam", "sgd", "lion")]
    assert headings[1:] == ["model:", "model.head:", "optimizer:", *variants, "lora:"]
    assert "(default: 0.95)" in text.partition("optimizer: lion:")[2]
    assert "small (Fits 100% on one GPU)" in " ".join(text.split())


def test_another_parser_carries_the_flags_and_finish_nests_them(run):
    parser = argparse.ArgumentParser(parents=[run.module.build_parser()], add_help=False)
    line = ["--optimizer", "lion", "--optimizer.eps", "7", "--lora.r", "2", "--mix", '{"a": 1}']
    assert run.module.finish(parser.parse_args(line)) == run.module.parse_args(line)
    assert run.module.finish(parser.parse_args([])) == run.module.parse_args([])


def test_a_nested_namespace_and_set_defaults_supply_defaults(run):
    earlier = run.module.parse_args(["--optimizer", "lion", "--lora.r", "2"])
    parser = run.module.build_parser()
    later = parser.parse_args(["--lora.alpha", "1"], copy.deepcopy(earlier))
    assert (later.optimizer, vars(later.lora)) == (earlier.optimizer, {"r": 2, "alpha": 1.0})
    parser.set_defaults(**{"optimizer.lr": 0.5})
    assert parser.parse_args([]).optimizer.lr == 0.5


def section(**properties):
    return {"type": "object", "properties": properties}


def test_required_holds_wherever_the_section_or_variant_is_in_use(runner):
    hub = section(repo={"type": "string"}) | {"type": ["object", "null"], "required": ["repo"]}
    data = {"oneOf": [variant("file", path={}) | {"required": ["path"]}, variant("fake")]}
    run = runner({"properties": {"hub": hub, "data": data}})
    assert run("--data fake") == {"hub": None, "data": {"name": "fake"}}
    assert run.error("") == "the following arguments are required: --data.name"
    assert run.error("--data file") == "--data.name file needs --data.path"
    assert run.error("--data fake --hub {}").startswith("--hub needs --hub.repo")


def test_rules_reach_into_sections(runner):
    lora = section(r={"type": "integer"}, alpha=number(1)) | {"type": ["object", "null"]}
    run = runner(
        {
            "properties": {
                "lora": lora | {"dependentRequired": {"alpha": ["r"]}},
                "full": {"type": "boolean"},
                "big": {"type": "boolean"},
            },
            "not": {"required": ["full", "lora"]},
            "dependentSchemas": {
                "big": {
                    "properties": {"lora": {"required": ["r"], "properties": {"r": {"minimum": 8}}}}
                }
            },
        }
    )
    assert run.error("--lora.alpha 2") == "--lora.alpha needs --lora.r"
    assert run.error("--lora.r 1 --full") == "--full cannot be used with --lora"
    assert run("--big")["lora"] is None
    assert run("--big --lora.r 8")["lora"]["r"] == 8
    assert "--lora.r" in run.error("--big --lora.r 7")
    assert run("--full", {"lora": {"r": 1}})["lora"] is None


def test_a_variant_may_refine_a_member_that_outlasts_it(runner):
    variants = [variant("adam"), variant("sgd", lr={"default": 0.1, "maximum": 1})]
    optimizer = section(lr=number(0.001)) | {"oneOf": variants, "default": {"name": "adam"}}
    run = runner({"properties": {"optimizer": optimizer}})
    assert (run()["optimizer"]["lr"], run("--optimizer sgd")["optimizer"]["lr"]) == (0.001, 0.1)
    assert (
        run("--optimizer sgd", {"optimizer": {"name": "adam", "lr": 0.5}})["optimizer"]["lr"] == 0.5
    )
    assert "at most 1" in run.error("--optimizer sgd", {"optimizer": {"name": "adam", "lr": 2}})


def test_variants_may_share_switches_lists_and_sections(runner):
    def options(on, size):
        listed = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
        return {
            "fused": {"type": "boolean", "default": on},
            "shape": listed,
            "inner": section(n=number(size)),
        }

    kind = {"oneOf": [variant("a", **options(True, 1)), variant("b", **options(False, 2))]}
    run = runner({"properties": {"kind": kind | {"default": {"name": "a"}}}})
    given = run("--no-kind.fused --kind.shape=[1,2] --kind.inner.n 5")["kind"]
    assert given == {"name": "a", "fused": False, "shape": [1, 2], "inner": {"n": 5.0}}
    assert run("--kind b")["kind"] == {
        "name": "b",
        "fused": False,
        "shape": None,
        "inner": {"n": 2},
    }
    assert run("--kind b --kind.fused=yes --kind.shape 3 4")["kind"]["fused"] is True
    assert run("--kind b --no-kind.fused")["kind"]["fused"] is False


def test_an_open_object_keeps_unknown_keys(runner):
    inner = section(a=number(1)) | {"additionalProperties": True}
    run = runner({"properties": {"inner": inner, "b-c": number(2)}, "additionalProperties": True})
    values = run("", {"inner": {"x": [1]}, "y": 1, "z.z": {"k": 1}}, {"y": 2})
    assert values == {"inner": {"a": 1, "x": [1]}, "b_c": 2, "y": 2, "z.z": {"k": 1}}
    assert "unknown key 'b_c'" in run.error("", {"b_c": 5})
    assert "unrecognized" in run.error("--inner.x 1")


def test_a_declared_name_with_a_dot_is_never_split(runner):
    run = runner({"properties": {"a": section(c=number(1)), "a.b": number(2)}})
    assert run("--a.b 3", {"a.c": 4}) == {"a": {"c": 4.0}, "a.b": 3.0}


def test_steps_and_subcommands_reach_into_the_tree(runner):
    total = {"type": "number", "readOnly": True, "default": 0}
    fit = {
        "x-command": {},
        "properties": {"log": section(every=number(1), total=total), "model": section(b=number(2))},
        "x-steps": [
            {"defaults": "{'log': {'every': 7}, 'model.b': 8}"},
            {"set": "args.log.total", "to": "args.log.total + args.log.every * args.model.a"},
        ],
    }
    run = runner({"properties": {"model": section(a=number(1)), "fit": fit}})
    values = run("--model.a 2", {"fit.model.b": 3})
    assert values == {"model": {"a": 2, "b": 3}, "command": "fit", "log": {"every": 7, "total": 14}}
    assert run("fit", env={"T_FIT_LOG__EVERY": "3"})["log"] == {"every": 3, "total": 3}


def test_no_secret_inside_a_section_shows(runner, capsys):
    hub = section(token={"type": "integer", "writeOnly": True})
    keys = {"type": "object", "additionalProperties": {"type": "integer"}, "writeOnly": True}
    run = runner({"properties": {"hub": hub, "keys": keys}, "x-parser": {"explain": True}})
    for line in (
        "--hub.token x98765",
        """--hub '{"token": "x98765"}'""",
        "--hub {x98765",
        "--keys.a x98765",
    ):
        assert "98765" not in run.error(line)
    line = "--hub.token 98765 --keys.a 98765"
    assert run.resolve(line).config == {"hub": {}}
    with pytest.raises(SystemExit):
        run.module.parse_args([*line.split(), "--explain"])
    assert "98765" not in capsys.readouterr().out
