"""The order of the layers, what gives way, `extends`, presets, and files as people write them."""

import pytest

from nested.example import number

ADAM = {"optimizer": {"name": "adam", "lr": 0.01, "beta1": 0.5}}


def test_the_order_of_the_layers(run):
    layers = {"env": {"T_EPOCHS": "6"}, "values": {"epochs": 7}}
    configs = ({"epochs": 4}, {"epochs": 5})
    assert run("--epochs 8 --preset small", *configs, **layers)["epochs"] == 8
    assert run("--preset small", *configs, **layers)["epochs"] == 7
    assert run("--preset small", *configs, env=layers["env"])["epochs"] == 6
    assert run("--preset small", *configs)["epochs"] == 5
    assert run("--preset small")["epochs"] == 2
    assert run("--preset small --preset plain")["epochs"] == 3


def test_another_variant_sets_the_old_options_aside(run):
    assert run("--optimizer lion", ADAM)["optimizer"] == {
        "name": "lion",
        "lr": 0.01,
        "beta1": 0.95,
        "eps": 3,
    }
    source = "file a.json, key optimizer.beta1"
    assert run.warnings == [
        f"t: warning: optimizer.beta1 from {source} is set aside: flag --optimizer picks lion"
    ]
    assert run("--optimizer adam", ADAM)["optimizer"]["beta1"] == 0.5
    assert run.warnings == []


def test_what_was_set_aside_never_returns(run):
    assert run("--optimizer adam", ADAM, {"optimizer": "sgd"})["optimizer"]["beta1"] == 0.8
    assert run("--optimizer adam", ADAM, env={"T_OPTIMIZER": "sgd"})["optimizer"]["beta1"] == 0.8
    assert run("--lora.alpha 1", {"lora": {"r": 2}}, {"lora": None})["lora"] == {"r": 8, "alpha": 1}
    assert run("--amp", {"amp": True, "loss_scale": 4}, {"amp": False})["loss_scale"] == 1


def test_an_option_with_no_variant_at_or_below_it_belongs_to_the_final_one(run):
    assert run("--optimizer sgd", {"optimizer.momentum": 0.5})["optimizer"]["momentum"] == 0.5
    assert run("--optimizer lion", {"optimizer.beta1": 0.5})["optimizer"]["beta1"] == 0.5
    assert "belongs to optimizer.name adam or lion" in run.error(
        "--optimizer sgd", {"optimizer.beta1": 0.5}
    )
    assert "not adam" in run.error("--optimizer sgd", ADAM, {"optimizer.momentum": 0.5})


def test_a_member_of_an_exclusive_group_displaces_a_lower_one(run):
    values = run("--steps 5", {"epochs": 3})
    assert (values["epochs"], values["steps"]) == (1, 5)
    [warning] = run.warnings
    assert warning.endswith("a.json, key epochs is set aside: it cannot be used with flag --steps")
    assert run("--gpu 1", {"cpu": True})["cpu"] is False


def test_false_and_null_displace_nothing(run):
    assert run("--forever=false", {"epochs": 3})["epochs"] == 3
    assert run("--epochs 3", {"forever": False})["epochs"] == 3
    assert run.warnings == []
    assert "cannot be used with" in run.error("--steps null", {"epochs": 3})
    assert "cannot be used with" in run.error("--cpu=false", {"gpu": 1})


@pytest.mark.parametrize("line", ["", "--forever", "--epochs 2"])
def test_a_clash_within_one_layer_is_an_error(run, line):
    assert "cannot be used with" in run.error(line, {"epochs": 3, "steps": 5})


def test_a_key_goes_when_a_higher_layer_breaks_what_it_needs(run):
    assert run("--amp=false", {"amp": True, "loss_scale": 4})["loss_scale"] == 1
    [warning] = run.warnings
    assert "key loss_scale is set aside: after flag --amp turns amp off, " in warning
    assert run("--amp", {"loss_scale": 4})["loss_scale"] == 4
    for line, config in (
        ("--loss-scale 4", {"amp": False}),
        ("--epochs 2", {"loss_scale": 4}),
        ("--amp=false", {"amp": False, "loss_scale": 4}),
    ):
        assert "--loss-scale needs --amp" in run.error(line, config)


def test_format_1_lets_nothing_give_way(runner):
    schema = {"properties": {"a": {}, "b": {}}, "not": {"required": ["a", "b"]}}
    assert "cannot be used with" in runner(schema | {"x-argsmith": 1}).error("--a 1", {"b": "2"})
    assert runner(schema)("--a 1", {"b": "2"}) == {"a": "1", "b": None}


def test_maps_merge_and_lists_do_not(run):
    low = {"mix": {"a": 1, "b": 2, "c": 3}, "sets": [{"path": "a"}, {"path": "b"}]}
    result = run.resolve(
        "--mix.c null", low, {"mix": {"a": None}, "sets": []}, env={"T_MIX": '{"d": 4}'}
    )
    assert (result.args.mix, result.args.sets) == ({"b": 2, "d": 4}, [])
    assert (result.sources["mix.b"], result.sources["mix.d"]) == (
        "file a.json, key mix.b",
        "variable T_MIX, key d",
    )


def test_explain_shows_dotted_values_and_what_was_set_aside(run, capsys):
    run.write({"a.json": ADAM})
    with pytest.raises(SystemExit):
        run.module.parse_args(
            ["--config", "a.json", "--optimizer", "sgd", "--preset", "small", "--explain"]
        )
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "optimizer.lr = 0.01 # file a.json, key optimizer.lr" in lines
    assert "lora.r = 4 # preset small, key lora.r" in lines
    assert lines[-1].startswith("# optimizer.beta1 from file a.json")


@pytest.mark.parametrize(
    "line", ["--steps 5", "--cpu", "--gpu 1", "--mix.code 2", "--optimizer sgd", "--amp=false"]
)
def test_a_replay_can_be_overridden_as_a_run_can(run, line):
    base = {"amp": True, "lora": {"r": 2}}
    assert run(line, run.resolve("", base).config) == run(line, base)


@pytest.mark.parametrize("version", [1, 2])
class TestInBothFormats:
    PROPERTIES = {  # noqa: RUF012
        "name": {"type": "string", "default": "x"},
        "seed": {"type": "integer"},
        "amp": {"type": "boolean"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "shape": {"type": "array", "items": {"type": "integer"}, "x-separator": "x"},
        "out": {"type": "string", "x-converter": "str.upper"},
        "lr": number(0.1, minimum=0),
        "mode": {"enum": ["a", "b"]},
        "no-cache": {"type": "boolean", "x-action": "store_false", "x-dest": "cache"},
        "world": {"type": "integer", "readOnly": True, "default": 1},
    }

    @pytest.fixture
    def run(self, runner, version):
        return runner({"x-argsmith": version, "properties": self.PROPERTIES})

    def test_a_file_extends_others_by_paths_from_itself(self, run):
        base = {
            "sub/base.toml": 'seed = 1\nname = "base"',
            "sub/one.yaml": "extends: base.toml\nseed: 2",
        }
        run.write(base | {"sub/two.json": {"extends": "base.toml", "lr": 3}})
        result = run.resolve("", {"extends": ["sub/one.yaml", "sub/two.json"], "amp": True})
        args = result.args
        assert (args.name, args.seed, args.lr, args.amp) == ("base", 2, 3, True)
        assert result.sources["name"] == "file sub/base.toml, key name"

    def test_bad_bases(self, run):
        run.write({"b.json": {"extends": "a.json"}})
        cycle = "file b.json, key extends: a cycle: a.json -> b.json -> a.json"
        assert run.error("", {"extends": "b.json"}) == cycle
        missing = "file a.json, key extends: file no.json: No such file or directory"
        assert run.error("", {"extends": "no.json"}) == missing
        assert "key extends: expected a path" in run.error("", {"extends": [1]})

    def test_bases_go_32_deep_and_each_is_read_once(self, run):
        run.write(
            {f"{n}.json": {"extends": [f"{n + 1}.json"] * 2} for n in range(33)}
            | {"33.json": {"seed": 1}}
        )
        assert run("--config 1.json")["seed"] == 1
        assert "deeper than the limit of 32" in run.error("--config 0.json")

    def test_a_dump_of_the_defaults_loads_and_undoes_lower_layers(self, run, version):
        dump = vars(run.module.parse_args([]))
        assert run("", {"seed": 1, "tags": ["a"], "mode": "a"}, dump) == dump
        assert run("", {"no-cache": version == 2}, dump) == dump != run("--no-cache")
        assert "expected the type string" in run.error("", {"name": None})
        assert "unknown key 'world'" in run.error("", {"world": 2})

    def test_a_subcommand_accepts_the_default_that_it_inherits(self, runner, version):
        fit = {"x-command": {}, "properties": {"n": {"type": "integer"}}}
        properties = {"n": {"type": "integer", "default": None}, "fit": fit}
        run = runner({"x-argsmith": version, "properties": properties})
        assert run("", {"n": 1}, {"fit": {"n": None}})["n"] is None

    def test_a_plain_yaml_scalar_is_read_again_as_a_word(self, run):
        text = "name: no\namp: 1\ntags: [1.10, on, 007]\nshape: 3x4\nout: 1e3"
        values = run("", text)
        assert (values["name"], values["amp"], values["tags"]) == (
            "no",
            True,
            ["1.10", "on", "007"],
        )
        assert (values["shape"], values["out"]) == ([3, 4], "1E3")
        for bad in ("name: null", "name: ~", "name:", "seed: '1'", "seed: yes", "name: !!int 1"):
            assert "expected the type" in run.error("", bad)

    def test_all_faults_are_reported_in_one_run(self, run):
        error = run.error(
            "--config no.json", {"sed": 1, "lr": -1, "mode": "c"}, env={"T_SEED": "x"}
        )
        assert error.startswith("5 problems:")
        for part in ("no.json", "'sed'", "at least 0", "invalid choice", "T_SEED"):
            assert part in error
        many = run.error("", {f"key{n}": 1 for n in range(5000)})
        assert many.startswith("the first 20 problems:") and many.count("unknown key") == 20

    def test_an_alias_bomb_is_refused(self, run):
        rows = [
            "a0: &a0 [x]",
            *(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)),
        ]
        assert run.error("", "\n".join(rows)).startswith("file a.yaml")

    def test_a_property_called_extends_is_an_argument(self, runner, version):
        run = runner({"x-argsmith": version, "properties": {"extends": {}}})
        assert run("", {"extends": "no.json"}) == {"extends": "no.json"}

    def test_presets_need_no_config_files(self, runner, version):
        fit = {
            "x-command": {},
            "properties": {"n": number(1)},
            "x-presets": {"b": {"values": {"n": 3}}},
        }
        presets = {"a": {"values": {"m": 2, "fit": {"n": 2}}}}
        schema = {"properties": {"m": number(1), "fit": fit}, "x-presets": presets}
        module = runner(schema | {"x-argsmith": version, "x-parser": {"config": False}}).module
        assert vars(module.parse_args(["--preset", "a"])) == {"m": 2, "command": "fit", "n": 2}
        args = module.parse_args(["fit", "--preset", "a", "--preset", "b"])
        assert (args.m, args.n) == (2, 3)


@pytest.mark.parametrize("text", ["tags: q,v", "tags: a b", "tags:\n  -a\n  -b"])
def test_several_items_in_one_plain_scalar_are_refused(runner, text):
    run = runner({"properties": {"tags": {"type": "array", "items": {"type": "string"}}}})
    assert "key tags: expected a list" in run.error("", text)
    assert run("", "tags: a") == {"tags": ["a"]}


def test_a_null_that_removes_no_key_says_so(run):
    assert run("--mix.wbe null", {"mix": {"web": 2}})["mix"] == {"web": 2}
    reason = "nothing before it has given the key 'wbe'"
    assert run.warnings == [f"t: warning: mix from flag --mix.wbe is set aside: {reason}"]
    assert run("--mix.web null", {"mix": {"web": 2}})["mix"] == {}
    assert run.warnings == []


def test_each_object_of_a_list_has_its_own_faults(run):
    unreadable = run.error("", {"sets": [{"pth": "a", "weight": "x"}, {"path": "b", "wt": 1}]})
    assert unreadable.startswith("3 problems:")
    for place in "sets[0]: unknown key 'pth'", "sets[0].weight: expected", "sets[1]: unknown key":
        assert place in unreadable
    invalid = run.error("", {"sets": [{"path": "a", "weight": -1}, {"path": "b"}, {"weight": 2}]})
    assert invalid.startswith("2 problems:")
    assert '--sets[0]: the entry "weight" must be at least 0' in invalid
    assert "--sets[2]: must have the key path (got {'weight': 2.0})" in invalid


@pytest.mark.parametrize(
    ("line", "config", "hint"),
    [
        ("", {"lr": 0.1}, "did you mean optimizer.lr?"),
        ("", {"model": {"width": 3}}, "did you mean model.head.width?"),
        ("", {"extend": "b.json"}, "did you mean extends?"),
        ("--no-amp", {}, "did you mean --amp=false?"),
        ("", {"model": {"name": None}}, "expected the type string, not None"),
    ],
)
def test_a_mistake_gets_a_hint_that_helps(run, line, config, hint):
    assert run.error(line, config).endswith(hint)


def test_resolve_takes_paths_and_numbers_as_words(run, tmp_path):
    run.write({"base.json": {"gpu": 3}})
    args = run.module.resolve(["--config", tmp_path / "base.json", "--epochs", 8]).args
    assert (args.gpu, args.epochs) == (3, 8)


def test_a_list_that_takes_the_subcommand_says_so(runner):
    fit = {"type": "object", "x-command": {}, "properties": {"init": {"type": "string"}}}
    run = runner({"properties": {"tags": {"type": "array"}, "fit": fit}})
    assert "fit was read as a value of the flag before it" in run.error("--tags 1 fit --init x")


def test_help_lists_the_keys_of_a_list_of_objects(run):
    assert "keys: path, [weight]" in " ".join(run.module.build_parser().format_help().split())
