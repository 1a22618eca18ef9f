"""Runs an inventory plugin, and lists what it found as `ansible-inventory --list --export` would."""

from collections.abc import Mapping

from ansible.inventory.data import InventoryData
from ansible.plugins.loader import inventory_loader

from .session import files

OF_THE_SOURCE = ("inventory_file", "inventory_dir")


def read(path):
    found = InventoryData()
    found.current_source = path
    inventory_loader.get("auto").parse(found, files, path, cache=True)
    listing = {name: describe(group) for name, group in found.groups.items()}
    listing["ungrouped"]["hosts"] = [
        name for name, host in found.hosts.items() if all(group.name in ("all", "ungrouped") for group in host.groups)
    ]
    hostvars = {
        name: {key: value for key, value in host.vars.items() if key not in OF_THE_SOURCE}
        for name, host in found.hosts.items()
    }
    return marked_as_data({**listing, "_meta": {"hostvars": hostvars}})


def marked_as_data(value):
    """A tag on a cloud machine must not be run as a template."""
    if isinstance(value, str):
        return {"__ansible_unsafe": value} if "{" in value or value.startswith("#jinja2:") else value
    if isinstance(value, Mapping):
        return {key: marked_as_data(member) for key, member in value.items()}
    return [marked_as_data(member) for member in value] if isinstance(value, (list, tuple)) else value


def describe(group):
    priority = {} if group.priority == 1 else {"ansible_group_priority": group.priority}
    return {
        "hosts": [host.name for host in group.hosts],
        "children": [child.name for child in group.child_groups],
        "vars": {**group.vars, **priority},
    }
