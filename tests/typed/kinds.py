"""One small repository for each way in which a library is given its options."""

KINDS = {}

KINDS["tyro: types"] = """
    import tyro

    class Color(enum.Enum):
        RED = "red"
        dark_blue = "blue"

    @dataclass
    class Args:
        data_dir: Path
        name: str = os.path.basename(__file__)[: -len(".py")]
        entity: str = None
        clip: Optional[float] = None
        steps: int = 2 * 500
        sloppy: int = 0.5
        cuda: bool = True
        track: bool = False
        amp: Optional[bool] = None
        color: Color = Color.RED
        shade: Color | None = None
        mode: Literal["a", "b", 3] = "a"
        sizes: List[int] = field(default_factory=list)
        tags: Optional[list[str]] = None
        pair: Tuple[int, float] = (1, 2.0)
        betas: tuple[float, float] = (0.9, 0.99)
        gates: Tuple[bool, ...] = (True,)
        files: Tuple[Path, ...] = ()
        ids: Set[int] = field(default_factory=lambda: {1})
        weights: Dict[str, float] = field(default_factory=dict)
        mix: Dict[str, int] = field(default_factory=lambda: {"web": 1})
        limit: Union[int, str] = "all"
        label: Union[str, int] = 3
        out: Path = Path("runs") / "a"
        logs: Path = "logs"
        anything: Any = 3
        fixed: int = field(default=3, init=False)
        VERSION: ClassVar[int] = 2

    if __name__ == "__main__":
        args = tyro.cli(Args)
"""

KINDS["tyro: sections"] = {
    "src/pack/__init__.py": "",
    "src/pack/config.py": """
        WIDTH = 64

        @dataclass
        class Head:
            use_bias: bool = True
            hidden_size: int = WIDTH

        @dataclass
        class Model:
            head: Head = field(default_factory=lambda: Head(hidden_size=8))
            num_layers: int = 2
            inner: Optional[int] = None

            def __post_init__(self):
                if self.inner is None:
                    self.inner = 4 * self.num_layers
                self.depth = self.num_layers + 1
    """,
    "scripts/train.py": """
        import tyro
        from pack import config

        @dataclass
        class Data:
            path: str

        @dataclass
        class Args:
            data: Data
            the_model: "config.Model" = field(default_factory=config.Model)

        def main():
            print("starting")
            args = tyro.cli(Args)
            raise SystemExit("trained")

        main()
    """,
}

KINDS["tyro: unions"] = """
    import tyro

    @dataclass
    class AdamW:
        eps: float = 1e-8
        fused: bool = True

    @dataclass
    class SGDOptimizer:
        momentum: float = 0.9
        nesterov: bool = False
        fused: bool = False

        def __post_init__(self):
            if self.nesterov and self.momentum <= 0:
                raise ValueError("Nesterov needs momentum")

    @dataclass
    class Args:
        lr: float = 0.1
        my_opt: AdamW | SGDOptimizer = field(default_factory=lambda: AdamW(eps=0.1))

    args = tyro.cli(Args)
"""

KINDS["tyro: an optional section"] = """
    import tyro

    @dataclass
    class Lora:
        rank: int = 8

    @dataclass
    class Args:
        lora: Optional[Lora] = None

    args = tyro.cli(Args)
"""

KINDS["tyro: presets"] = {
    "options.py": """
        import tyro

        @dataclass
        class Options:
            size: int = 256
            channels: Tuple[int, ...] = (64, 128)

        presets = {"base": Options()}
        presets["very_big"] = replace(presets["base"], size=512, channels=(1, 2, 3))
        texts = {"base": "The usual.", "very_big": ""}
        All = tyro.extras.subcommand_type_from_defaults(presets, texts)
    """,
    "train.py": """
        import tyro
        from options import All

        def main():
            options = tyro.cli(All)
    """,
}

KINDS["tyro: a table of objects"] = """
    import tyro

    @dataclass
    class Fast:
        skip: int = 2

    @dataclass
    class Slow:
        repeat: int = 2

    @dataclass
    class Config:
        lr: float
        seed: int = 0
        pace: Fast | Slow = field(default_factory=Fast)

    TABLE = {"small": ("Small.", Config(0.1)), "large": ("", Config(tyro.MISSING, 3, Slow(5)))}
    config = tyro.extras.overridable_config_cli(TABLE)
"""

KINDS["tyro: a function"] = """
    from tyro import cli

    @dataclass
    class Data:
        batch_size: int = 4

    def main(source: str, /, data: Data, num_steps: int = 10, *, dry_run=False):
        raise SystemExit("trained")

    if __name__ == "__main__":
        cli(main, use_underscores=True)
"""

KINDS["tyro: a table of functions"] = """
    import tyro

    def fit(epochs: int = 1):
        raise SystemExit("trained")

    def export_model(out: Path, half: bool = False):
        raise SystemExit("exported")

    tyro.extras.subcommand_cli_from_dict({"fit": fit, "export-model": export_model})
"""

KINDS["tyro: markers"] = """
    import tyro
    from tyro.conf import arg

    @dataclass
    class Inner:
        depth: int = 1

    @dataclass
    class Args:
        where: tyro.conf.Positional[str]
        inner: tyro.conf.OmitArgPrefixes[Inner]
        rate: Annotated[float, arg(name="lr", aliases=["-l"], help="Step.")] = 0.1
        secret: tyro.conf.Suppress[int] = 3
        frozen: tyro.conf.Fixed[str] = "x"
        amp: tyro.conf.FlagConversionOff[bool] = False
        cache: bool = True

    usual = Args(tyro.MISSING, Inner(5))
    args = tyro.cli(Args, default=usual, config=(tyro.conf.FlagCreatePairsOff,))
"""

KINDS["__post_init__"] = """
    import tyro

    LIMIT = 4096

    @dataclass
    class Base:
        batch: int = 32
        micro: int = 1

        def __post_init__(self):
            assert self.batch % self.micro == 0, "the batch does not divide"

    @dataclass
    class Args(Base):
        name: Optional[str] = None
        debug: bool = False
        scale: InitVar[int] = 1
        rounds: int = field(init=False)
        SUFFIX = "-run"

        @property
        def tokens(self):
            return self.batch + 17

        def check(self):
            if self.tokens > LIMIT:
                raise ValueError(f"{self.tokens} tokens are too many")

        def __post_init__(self, scale):
            super().__post_init__()
            self.check()
            self.rounds = scale * self.batch // self.micro // int(os.environ.get("WORLD_SIZE", "1"))
            if self.debug:
                return
            object.__setattr__(self, "name", (self.name or "new") + self.SUFFIX)

    args = tyro.cli(Args)
"""

_YAML_TYPES = """
    import {library}

    class Color(enum.Enum):
        RED = "red"
        BLUE = "blue"

    @dataclass
    class Config:
        run_name: str
        root: Path = Path("data")
        checkpoint: Union[str, Path] = ""
        steps: int = 200_000
        lr: float = 5e-4
        note: Optional[str] = None
        seed: Optional[int] = None
        use_lora: bool = True
        color: Color = Color.RED
        rates: List[float] = field(default_factory=lambda: [0.5])
        names: Optional[List[str]] = None
        shape: Tuple[int, int] = (2, 3)
        extra: Dict[str, Any] = field(default_factory=dict)

        def __post_init__(self):
            self.run_name = f"{{self.run_name}}-{{self.steps}}"

    @{library}.wrap()
    def train(config: Config):
        raise SystemExit("trained")

    train()
"""
KINDS["draccus: types"] = _YAML_TYPES.format(library="draccus")
KINDS["pyrallis: types"] = _YAML_TYPES.format(library="pyrallis")

KINDS["draccus: sections and choices"] = {
    "pack/__init__.py": "",
    "pack/base.py": """
        import draccus

        @dataclass
        class Optimizer(draccus.ChoiceRegistry):
            lr: float = 0.1

        @Optimizer.register_subclass("adam")
        @dataclass
        class Adam(Optimizer):
            beta_one: float = 0.9
    """,
    "pack/more.py": """
        from .base import Optimizer

        @Optimizer.register_subclass("sgd")
        @dataclass
        class Sgd(Optimizer):
            lr: float = 1.0
            momentum: float = 0.0
    """,
    "train.py": """
        import draccus
        import pack.more
        from pack.base import Adam, Optimizer

        @dataclass
        class Log:
            every: int = 10
            level: Literal["info", "debug"] = "info"
            to_file: bool = False
            note: Optional[str] = None
            tags: List[str] = field(default_factory=list)

            def __post_init__(self):
                if self.every < 1:
                    raise ValueError("too often")

        @dataclass
        class Config:
            epochs: int = 1
            log: Log = field(default_factory=Log)
            eval_log: Optional[Log] = None
            optimizer: Optimizer = field(default_factory=Adam)

        config = draccus.parse(Config)
    """,
}

KINDS["transformers: types"] = {
    "parsing.py": """
        from transformers import HfArgumentParser

        class OurParser(HfArgumentParser):
            pass
    """,
    "train.py": """
        from parsing import OurParser

        class Schedule(str, enum.Enum):
            LINEAR = "linear"
            COSINE = "cosine"

        @dataclass
        class Model:
            model_name: str = field(metadata={"help": "Which one.", "aliases": ["-m"]})
            dtype: Optional[str] = field(default=None, metadata={"choices": ["bf16", "fp32"]})
            use_cache: bool = True
            trust: Optional[bool] = False
            tf32: Optional[bool] = None

        @dataclass
        class Run:
            alpha: float = 16
            steps: int | None = None
            schedule: Schedule = Schedule.LINEAR
            bits: Literal[4, 8] = 4
            splits: List[str] = field(default_factory=lambda: ["train"])
            report_to: str | list[str] = "all"
            extra: dict | str | None = field(default_factory=dict)
            out: Path = Path("out")

            def __post_init__(self):
                if self.steps is not None and self.steps < 10:
                    raise ValueError("too few steps")

        def main(name="train"):
            parser = OurParser((Model, Run), prog=name)
            parser.add_argument("--dry-run", action="store_true")
            parser.set_defaults(alpha=32.0)
            model, run, rest = parser.parse_args_into_dataclasses()
    """,
}
