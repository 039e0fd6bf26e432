"""No two sibling modules of these crates import each other, whether directly, through others or through a re-export."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
NOT_CODE = re.compile(r'//.*|"(?:\\.|[^"\\])*"|#\[cfg\(test\)\]\nmod \w+ \{[\s\S]*')
USE = re.compile(r"(pub(?:\(\w+\))? )?\buse ([^;<]+);")


def expanded(tree):
    """The paths of a `use`, each a list of names."""
    tree = re.sub(r"\s+", "", re.sub(r" as \w+", "", tree))
    innermost = re.compile(r"((?:\w+::)*)\{([^{}]*)\}")
    while innermost.search(tree):
        tree = innermost.sub(lambda group: ",".join(group[1] + item for item in group[2].split(",") if item), tree)
    return [path.removesuffix("::self").split("::") for path in tree.split(",")]


def circle_in(source):
    def module_of(file):
        parts = file.relative_to(source).with_suffix("").parts
        return parts[:-1] if parts[-1] in ("mod", "lib") else parts

    code = {module_of(file): NOT_CODE.sub("", file.read_text()) for file in source.rglob("*.rs")}
    code = {module: text for module, text in code.items() if "tests" not in module}

    def home(module, path):
        """The module that defines what `path` means inside `module`, or None for another crate."""
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in code:
            return None
        for name in path:
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in code:
                module = (*module, name)
            else:
                imports = (other for _, tree in USE.findall(code[module]) for other in expanded(tree))
                return next((home(module, other) for other in imports if other[-1] == name), module)
        return module

    needs = {}
    for module, text in code.items():
        paths = [path for public, tree in USE.findall(text) if not public for path in expanded(tree)]
        paths += [path.split("::") for path in re.findall(r"\w+(?:::\w+)+", USE.sub("", text))]
        for used in {home(module, path) for path in paths} - {None, module}:
            # A folder counts as one module beside its siblings, and its mod.rs as one of the files inside it.
            depth = next(at for at in range(9) if module[at : at + 1] != used[at : at + 1]) + 1
            user, used = ("/".join((*each, "mod")[:depth]) for each in (module, used))
            needs.setdefault(user, set()).add(used)
    assert needs, f"no imports were found in {source}"
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return error.args[1]
    return None


@pytest.mark.parametrize("crate", ["mcp/instance", "host/plugin", "host/editor"])
def test_no_import_circle(crate):
    assert circle_in(PROJECT / crate / "src") is None


def test_a_circle_through_a_re_export_is_found(tmp_path):
    (tmp_path / "lib.rs").write_text("mod owner; mod part; pub use owner::Owner;")
    (tmp_path / "owner.rs").write_text("use crate::{part::{Part}};")
    (tmp_path / "part.rs").write_text("struct Part(crate::Owner);")
    assert set(circle_in(tmp_path)) == {"owner", "part"}
