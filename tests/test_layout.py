"""The direction of imports in the generator."""

import ast
import graphlib

from support import needs

PACKAGE = needs.ROOT / "generator" / "argsmith"

# Each part may import those in the rows above its own.
ROWS = [
    ["__init__", "command_line", "model"],
    ["diagnostics", "pysource"],
    ["files", "analysis"],
    ["schema"],
    ["render"],
    ["execution"],
    ["scripts"],
    ["lint", "diff", "verify"],
    ["importers"],
    ["project"],
    ["scan"],
    ["adopt"],
    ["commands"],
    ["cli"],
    ["__main__"],
]
ROW_OF = {part: row for row, parts in enumerate(ROWS) for part in parts}


def module_name(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}


def imports_of(name):
    """Return the modules of the package that one imports, anywhere in its code."""
    path = MODULES[name]
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = node.module
            if node.level:
                package = module_name(path.parents[node.level - 1] / "__init__.py")
                base = f"{package}.{base}" if base else package
            for alias in node.names:
                submodule = f"{base}.{alias.name}"
                found.add(submodule if submodule in MODULES else base)
    return found & MODULES.keys()


def part_of(name):
    return name.split(".")[1] if "." in name else "__init__"


def test_a_folder_imports_only_those_before_it():
    assert set(map(part_of, MODULES)) == set(ROW_OF)
    wrong = [
        f"{name} imports {other}"
        for name in MODULES
        for other in imports_of(name)
        if part_of(other) != part_of(name) and ROW_OF[part_of(other)] >= ROW_OF[part_of(name)]
    ]
    assert wrong == []


def test_no_modules_import_each_other_in_a_cycle():
    graph = {name: imports_of(name) for name in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_schema_writer_knows_no_front_end():
    for name in MODULES:
        if name.startswith(("argsmith.importers.writer", "argsmith.importers.description")):
            assert not [other for other in imports_of(name) if ".from_" in other], name
