"""`resolve`, `UsageError` and `to_dict`, on every Python and with the tools that call them."""

import json

import pytest

from nested.example import SCHEMA, number
from support import needs
from support.interpreters import parse_each, run_code
from support.project import write_module


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_module(tmp_path_factory.mktemp("module"), SCHEMA)


LINES = [
    ["--optimizer.eps", "7", "--optimizer", "lion", "--lora.r=2", "--model.no-use-cache"],
    ["--mix.a_b", "-0", "--extra.x=[1, 'y']", "--sets=[{'path': 'a'}]", "--preset", "plain"],
    ["--model", "{'head': {'depth': 1}}", "--steps=None", "--print-config"],
    ["--optimizer.momentum", "1"],
    ["--lora.rr", "1"],
]


@pytest.mark.parametrize("version", needs.VERSIONS)
def test_every_python_gives_the_same(version, path):
    def outcomes(python):
        found = parse_each(python, path, LINES)
        # Python 3.8 sorts the attributes in the repr of a namespace.
        return [each | {"values": sorted(each["values"] or "")} for each in found]

    assert outcomes(version) == outcomes("3.11")
    assert [each["status"] for each in outcomes(version)] == [0, 0, 0, 2, 2]
    assert "optimizer: lion:" in parse_each(version, path, [["--help"]])[0]["out"]


@pytest.mark.parametrize("version", needs.VERSIONS)
def test_an_uncaught_usage_error_prints_and_exits_with_2(version, path):
    done = run_code(version, path.parent, "import demo; demo.resolve(['--lr', '0'])")
    message = "t: error: argument --lr: must be greater than 0 (got 0.0)\n"
    assert (done.returncode, done.stderr) == (2, message)


def test_a_caught_usage_error_is_quiet_and_can_be_pickled(path):
    code = """
import demo, multiprocessing, pickle
try:
    demo.resolve(values={"epochs": "x"})
except ValueError as error:
    twin = pickle.loads(pickle.dumps(error))
    print(isinstance(twin, SystemExit), twin.code, twin)
child = multiprocessing.get_context("fork").Process(target=demo.resolve, args=[["--x"]])
child.start()
child.join()
print(child.exitcode)
"""
    done = run_code("3.11", path.parent, code)
    assert done.stdout == "True 2 mapping, key epochs: expected the type integer, not 'x'\n2\n"
    assert done.stderr.startswith("t: error: unrecognized arguments: --x")


def test_config_is_what_print_config_prints_before_the_steps(runner, capsys):
    schema = {"properties": {"a": {"properties": {"b": number(1), "c": number(2)}}}}
    steps = [{"set": "args.a.b", "to": "args.a.b * 10"}]
    run = runner(schema | {"x-steps": steps, "x-parser": {"print_config": True}})
    result = run.resolve("--a.b 3")
    with pytest.raises(SystemExit):
        run.module.parse_args(["--a.b", "3", "--print-config"])
    assert result.config == json.loads(capsys.readouterr().out) == {"a": {"b": 3, "c": 2}}
    assert (result.args.a.b, result.sources) == (30, {"a.b": "step", "a.c": "default"})


def test_a_step_cannot_catch_the_usage_error_of_its_own_require(runner):
    refusing = {"require": "False", "message": "no"}
    run = runner({"x-steps": [{"try": [refusing], "catch": "ValueError", "then": []}]})
    assert run.error() == "no"


def test_a_schema_keeps_the_names_that_it_has_taken(runner):
    functions = {
        name: {"steps": [{"return": "1"}]} for name in ("resolve", "UsageError", "to_dict")
    }
    module = runner({"x-functions": functions, "properties": {"a": {"properties": {}}}}).module
    assert [module.resolve(), module.UsageError(), module.to_dict()] == [1, 1, 1]
    with pytest.raises(ValueError, match="unknown key"):
        module.from_config({"x": 1})


@pytest.mark.filterwarnings("ignore")  # of the libraries' own
class TestWithOtherTools:
    POINT = {  # noqa: RUF012
        "model.name": "gpt 2",
        "model.use_cache": False,
        "optimizer": {"name": "lion", "eps": 5},
        "optimizer.lr": 1e-05,
        "lora": None,
        "mix": {"web": 0.25, "code": 0.75},
        "sets": [{"path": "it's"}],
        "steps": None,
        "amp": True,
    }

    @pytest.mark.parametrize("macro", ["args", "args_no_boolean_flags"])
    def test_the_words_of_a_wandb_sweep_give_the_point_back(self, runner, macro):
        utils = needs.package("wandb.sdk.launch.sweeps.utils")
        lists = {
            "betas": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2},
            "tags": {"type": "array", "items": {"type": "string"}, "default": ["x"]},
            "resume": {"type": ["string", "null"], "default": "last"},
        }
        run = runner(SCHEMA | {"properties": SCHEMA["properties"] | lists})
        point = self.POINT | {"betas": [0.9, 0.95], "tags": ["a b", "c"], "resume": None}
        if macro == "args_no_boolean_flags":  # which leaves out what is false
            del point["model.use_cache"]
        command = {"args": {name: {"value": value} for name, value in point.items()}}
        words = utils.create_sweep_command_args(command)[macro]
        args = run.module.parse_args(words)
        assert args == run.module.from_config(point)
        assert (args.betas, args.tags, args.resume) == ([0.9, 0.95], ["a b", "c"], None)

    def test_an_optuna_study_survives_a_refused_trial(self, run):
        optuna = needs.package("optuna")

        def objective(trial):
            trial.suggest_categorical("lora.r", [0, 2, 4])
            return run.module.resolve(values=trial.params).args.lora.r

        study = optuna.create_study(sampler=optuna.samplers.GridSampler({"lora.r": [0, 2, 4]}))
        study.optimize(objective, n_trials=3, catch=run.module.UsageError)
        states = sorted(trial.state.name for trial in study.trials)
        assert (states, study.best_value) == (["COMPLETE", "COMPLETE", "FAIL"], 2)

    def test_values_may_be_of_omegaconf(self, run):
        values = self.POINT | {"extra": {"k": [1, {"a": 2}], "ref": "${amp}"}}
        found = run(values=needs.package("omegaconf").OmegaConf.create(values))
        assert found == run(values=values | {"extra": values["extra"] | {"ref": True}})
        json.dumps(found)  # so all of it is plain

    def test_values_may_be_of_numpy(self, run):
        np = needs.package("numpy")
        values = {"lora.r": np.int64(2), "mix": {np.str_("a"): np.float32(0.5)}, "amp": np.True_}
        found = run(values=values | {"extra": {"k": np.arange(2)}, "optimizer": np.str_("sgd")})
        plain = {"lora.r": 2, "mix": {"a": 0.5}, "amp": True, "extra": {"k": [0, 1]}}
        assert repr(found) == repr(run(values=plain | {"optimizer": "sgd"}))
