"""Mutation testing of `theory/`, outside `gat/`: `python scripts/mutate.py [MODULE.py ...]`.

It needs a POSIX system and `pip install "mutmut==3.10.*" pytest hypothesis`, and works on a
temporary copy. The mutations are mutmut's. Its own runner is not used, because that passes over
properties, decorators and module-level values, which are much of this package.
"""

import difflib
import os
import shutil
import signal
import sys
import tempfile
import tomllib
from importlib import import_module
from pathlib import Path

import libcst as cst
import pytest
from hypothesis import HealthCheck, Phase, settings
from mutmut.mutation.mutators import mutation_operators

ROOT = Path(__file__).parents[1]
PACKAGE = Path("src/sail_core/theory")
TESTS = [
    "tests/theory/test_values.py",
    "tests/theory/test_construction.py",
    "tests/properties/test_theory.py",
    "tests/theory/test_presentation.py",
    "tests/theory/test_morphism.py",
    "tests/properties/test_distribution.py",
    "tests/properties/test_morphisms.py",
]
SUPPORT = [
    "src/sail_core/errors.py",
    "tests/theory/theories.py",
    "scripts/theory_docs.py",
    "docs/theory.md",
]


def executable(node):
    """The nodes under this one, less those that only a type checker reads."""
    code = cst.Module([]).code_for_node(node) if isinstance(node, cst.BaseSmallStatement) else ""
    if isinstance(node, cst.Annotation) or " = TypeVar(" in code or ": TypeAlias = " in code:
        return
    yield node
    for child in node.children:
        yield from executable(child)


def mutants(source):
    module = cst.parse_module(source)
    for node in executable(module):
        for kind, _, mutate in mutation_operators:
            if isinstance(node, kind):
                yield from (module.deep_replace(node, changed).code for changed in mutate(node))


def passes(module):
    """Run the tests in a child, which imports the package afresh. A hang counts as a failure."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    status = 1
    try:
        signal.alarm(120)
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        import_module(f"sail_core.theory.{module.stem}")
        own_first = sorted(TESTS, key=lambda test: module.stem not in test)
        options = ["-x", "--assert=plain", "--tb=no", "--import-mode=importlib"]
        # One file at a time, so that a mutant that dies early does not pay to collect the rest.
        status = any(pytest.main([*options, test]) for test in own_first)
    finally:
        os._exit(status)


def change(source, mutant):
    lines = difflib.ndiff(source.splitlines(), mutant.splitlines())
    return " ".join(f"{line[0]} {line[2:].strip()}" for line in lines if line[0] in "+-")


def main(names):
    equivalent = tomllib.loads((ROOT / "scripts/equivalent_mutants.toml").read_text("utf-8"))
    excused = {mutant for group in equivalent["group"] for mutant in group["mutants"]}
    shutil.copytree(ROOT / PACKAGE, PACKAGE, ignore=shutil.ignore_patterns("__pycache__"))
    for path in map(Path, TESTS + SUPPORT):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, path)
    (PACKAGE.parent / "__init__.py").touch()
    sys.path[:0] = [str(Path("src").resolve()), str(Path.cwd())]
    # No deadline or health check, or a busy machine would be credited with kills.
    settings.register_profile(
        "quick",
        max_examples=30,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("quick")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

    if not passes(PACKAGE / "__init__.py"):
        return "the tests fail before any mutation"
    # That run cached the bytecode of the rest. A mutant's could be mistaken for the next one's.
    sys.dont_write_bytecode = True
    shutil.rmtree(PACKAGE / "__pycache__", ignore_errors=True)
    escaped = 0
    for module in [PACKAGE / name for name in names] or sorted(PACKAGE.glob("*.py")):
        source = module.read_text("utf-8")
        tried, survivors = list(dict.fromkeys(mutants(source))), []
        for mutant in tried:
            module.write_text(mutant, "utf-8")
            if passes(module):
                survivors.append(change(source, mutant))
        module.write_text(source, "utf-8")
        unexcused = [survivor for survivor in survivors if survivor not in excused]
        escaped += len(unexcused)
        counts = f"{len(tried)} mutants, {len(survivors) - len(unexcused)} equivalent"
        print(f"{module.name}: {counts}, {len(unexcused)} survived", *unexcused, sep="\n  ")
        sys.stdout.flush()
    return f"{escaped} mutants survived" if escaped else None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as copy:
        os.chdir(copy)
        sys.exit(main(sys.argv[1:]))
