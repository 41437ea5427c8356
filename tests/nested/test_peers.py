"""The traps into which other tools for nested configuration fall."""

ADAM = {"optimizer": {"name": "adam", "lr": 0.01, "beta1": 0.5}}


def test_picking_sgd_over_an_adam_config_keeps_lr_and_drops_beta1_aloud(run):
    assert run("--optimizer.name sgd", ADAM)["optimizer"] == {
        "name": "sgd",
        "lr": 0.01,
        "momentum": 0,
    }
    assert len(run.warnings) == 1 and "optimizer.beta1" in run.warnings[0]


def test_the_selector_and_its_options_come_in_any_order(run):
    first = run("--optimizer.momentum 0.5 --optimizer.name sgd")
    assert first == run("--optimizer.name sgd --optimizer.momentum 0.5")
    assert first["optimizer"]["momentum"] == 0.5


def test_an_option_of_the_default_variant_needs_no_selector(run):
    assert run("--optimizer.beta1 0.5")["optimizer"]["beta1"] == 0.5


def test_a_members_flag_turns_an_optional_section_on(run):
    assert run("--lora.r 4")["lora"] == {"r": 4, "alpha": 16}


def test_a_map_takes_a_new_key_and_a_section_does_not(run):
    assert run("--mix.code 2", {"mix": {"web": 1}})["mix"] == {"web": 1, "code": 2}
    assert "did you mean --model.dtype?" in run.error("--model.dtpye fp32")


def test_several_files_merge_deeply_and_no_file_beats_a_flag(run):
    run.write({"late.json": {"model": {"dtype": "fp32", "name": "late"}}})
    model = run("--model.name flag --config late.json", {"model": {"use_cache": False}})["model"]
    assert (model["name"], model["dtype"], model["use_cache"]) == ("flag", "fp32", False)


def test_a_file_names_its_base(run):
    run.write({"base.json": ADAM})
    optimizer = run("", "extends: base.json\noptimizer: {lr: 0.5}")["optimizer"]
    assert (optimizer["lr"], optimizer["beta1"]) == (0.5, 0.5)


def test_a_variant_does_not_inherit_the_default_of_another(run):
    assert (run()["optimizer"]["beta1"], run("--optimizer lion")["optimizer"]["beta1"]) == (
        0.8,
        0.95,
    )


def test_help_lists_a_flag_once_under_a_heading(run):
    for part in run.module.build_parser().format_help().split("\n\n")[1:]:
        flags = [line.split()[0] for line in part.splitlines() if line.startswith("  --")]
        assert len(flags) == len(set(flags))


def test_a_value_may_hold_commas_and_equals_signs(run):
    values = run("--model.name=a=1,b=2 --extra.note=x=1,y=2")
    assert (values["model"]["name"], values["extra"]) == ("a=1,b=2", {"note": "x=1,y=2"})


def test_one_flag_does_not_reset_its_siblings(run):
    assert run("--model.head.depth 1")["model"]["head"] == {"width": 32, "depth": 1}
