"""Edits to a copy of a mapping."""

import re


def remove_action(mapping, name):
    """Removes every block of actions.ttl that calls this operation."""
    path = mapping / "actions.ttl"
    blocks = path.read_text().split("\n\n")
    kept = [block for block in blocks if not re.search(rf"\bec2:{name}\b", block)]
    assert kept != blocks, f"{path} has no action {name}"
    path.write_text("\n\n".join(kept))


def use_plugin(mapping, plugin):
    path = mapping / "mapping.ttl"
    text, count = re.subn(r'dg:plugin\s+"ec2"', f'dg:plugin "{plugin}"', path.read_text())
    assert count == 1, f"{path} does not name its plugin"
    path.write_text(text)


def append_line(path, line):
    """Returns the new line's place, as FILE:LINE."""
    lines = [*path.read_text().splitlines(), line]
    path.write_text("\n".join(lines) + "\n")
    return f"{path.name}:{len(lines)}"
