"""Print the Python reference, docs/python.md, from the docstrings of the public names."""

import ast
import inspect
import re
import textwrap

import tfpm_core
from tfpm_core.models.model import Model

OPENING = """\
# Python reference

`make docs` builds this page from the docstrings. Every name but `Model` is imported from
`tfpm_core`. A file may be given as a string or as a path, and `-` stands for standard input or
output.
"""
# An indented section of a docstring, and the start of an entry in one.
SECTION = re.compile(r"(?m)^(?P<title>Args|Attributes|Returns|Raises):\n(?P<body>(?: {4}.*\n?)+)")
ENTRY = re.compile(r"(?m)^(\w+): ")
LONGEST_SIGNATURE = 100


def as_markdown(docstring: str) -> str:
    def section(found: re.Match[str]) -> str:
        body = ENTRY.sub(r"- `\1`: ", textwrap.dedent(found["body"]))
        return f"**{found['title'].replace('Args', 'Arguments')}**\n\n{body}"

    return SECTION.sub(section, docstring)


def signature(function: ast.FunctionDef) -> str:
    """Return the signature as the source spells it, so that aliases such as FilePath stay."""
    function.args.args = [one for one in function.args.args if one.arg not in ("self", "cls")]
    parameters = ast.unparse(function.args).replace("=", " = ")
    returned = ast.unparse(function.returns) if function.returns else "None"
    text = f"{function.name}({parameters}) -> {returned}"
    if len(text) <= LONGEST_SIGNATURE:
        return text
    # A comma parts two parameters, unless it stands inside a type's brackets.
    lines = "".join(f"    {one},\n" for one in re.split(r", (?![^\[]*\])", parameters))
    return f"{function.name}(\n{lines}) -> {returned}"


def describe(node: ast.stmt, heading: str) -> str:
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    parts = [heading]
    if isinstance(node, ast.FunctionDef):
        parts.append(f"```\n{signature(node)}\n```")
    parts.append(as_markdown(ast.get_docstring(node) or ""))
    for member in node.body if isinstance(node, ast.ClassDef) else []:
        if isinstance(member, ast.FunctionDef) and member.name.startswith(("from_", "trained_on")):
            parts.append(describe(member, f"### `{node.name}.{member.name}`"))
    return "\n\n".join(parts)


def reference() -> str:
    sections = [OPENING.rstrip()]
    for member in [*(getattr(tfpm_core, name) for name in tfpm_core.__all__), Model]:
        (node,) = ast.parse(inspect.getsource(member)).body
        sections.append(describe(node, f"## `{member.__name__}`"))
    return "\n\n".join(sections)


if __name__ == "__main__":
    print(reference())
