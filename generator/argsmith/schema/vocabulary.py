"""The names that an expression may use without declaring them. All exist on Python 3.8."""

BUILT_INS = frozenset(
    """
    abs all any ascii bin bool bytes callable chr complex delattr dict dir divmod enumerate filter
    float format frozenset getattr hasattr hex int isinstance issubclass iter len list map max min
    next object oct open ord pow print range repr reversed round set setattr slice sorted str sum
    tuple type vars zip __file__
    """.split()  # noqa: SIM905
)

EXCEPTIONS = frozenset(
    """
    ArithmeticError AssertionError AttributeError DeprecationWarning Exception FileExistsError
    FileNotFoundError FutureWarning ImportError IndexError IsADirectoryError KeyError LookupError
    ModuleNotFoundError NameError NotADirectoryError NotImplementedError OSError OverflowError
    PermissionError RuntimeError RuntimeWarning StopIteration SystemError SystemExit TypeError
    UserWarning ValueError ZeroDivisionError
    """.split()  # noqa: SIM905
)

# Module -> the names in it. Attributes of those (`os.environ.get`) are allowed too.
_MODULES = {
    "argparse": "ArgumentError ArgumentParser ArgumentTypeError FileType Namespace SUPPRESS",
    "ast": "literal_eval",
    "collections": "Counter OrderedDict defaultdict",
    "copy": "copy deepcopy",
    "datetime": "date datetime time timedelta timezone",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "functools": "partial reduce",
    "getpass": "getuser",
    "glob": "escape glob",
    "itertools": "accumulate chain product repeat zip_longest",
    "json": "JSONDecodeError dump dumps load loads",
    "logging": "CRITICAL DEBUG ERROR INFO WARNING basicConfig debug error getLogger info warning",
    "math": "ceil cos e exp floor gcd inf isclose isfinite isinf isnan log log10 log2 nan pi pow "
    "prod sin sqrt",
    "os": "cpu_count environ fspath getcwd getenv getpid linesep listdir makedirs mkdir pathsep "
    "sep walk path.abspath path.basename path.dirname path.exists path.expanduser "
    "path.expandvars path.getmtime path.getsize path.isabs path.isdir path.isfile path.join "
    "path.normpath path.realpath path.relpath path.sep path.split path.splitext",
    "pathlib": "Path PurePath",
    "platform": "machine node system",
    "random": "choice randint random randrange seed",
    "re": "I IGNORECASE compile escape findall fullmatch match search split sub",
    "shlex": "join quote split",
    "socket": "gethostname",
    "sys": "argv executable exit float_info maxsize platform stderr stdin stdout version_info",
    "tempfile": "gettempdir",
    "time": "ctime gmtime localtime strftime time time_ns",
    "uuid": "uuid4",
    "warnings": "warn",
}
MODULES = frozenset(_MODULES)
STANDARD_NAMES = frozenset(
    f"{module}.{name}" for module, names in _MODULES.items() for name in names.split()
)

# A generated module relies on these, so a schema cannot give them another meaning.
RELIED_ON = frozenset(("argparse", "float", "int", "print", "str", "super"))

# For annotations alone, which are never evaluated.
TYPE_NAMES = frozenset(
    ("Any", "Callable", "Iterable", "Literal", "Mapping", "NoReturn", "Sequence")
)

# Methods that Python 3.8 lacks.
NEWER_METHODS = frozenset(
    ("bit_count", "is_relative_to", "removeprefix", "removesuffix", "with_stem")
)
