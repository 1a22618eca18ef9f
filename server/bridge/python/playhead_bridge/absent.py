"""Undefined values among the arguments of a plugin. They stay with Playhead, and are known here by their numbers."""

from copy import deepcopy

import ansible.template
from jinja2 import StrictUndefined

from .trust import MARKS_TEMPLATES
from .wire import DECODERS, Reference, encode

# Before 2.19, plugins ask for this class.
Undefined = StrictUndefined if MARKS_TEMPLATES else ansible.template.AnsibleUndefined


class Absent(Undefined, Reference):
    def __init__(self, number):
        super().__init__(hint=f"value {number} of the arguments is undefined")
        self.wire = {"undefined": number}

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __getitem__(self, _key):
        return self

    def __repr__(self):
        return self._fail_with_undefined_error()

    def __deepcopy__(self, _memo):
        return self


DECODERS["undefined"] = Absent


def present(value):
    if isinstance(value, Absent):
        value._fail_with_undefined_error()
    return value


class WaryList(list, Reference):
    @property
    def wire(self):
        return encode(list(super().__iter__()))

    def __deepcopy__(self, memo):
        return WaryList(deepcopy(list(super().__iter__()), memo))

    def __getitem__(self, index):
        found = super().__getitem__(index)
        return WaryList(found) if isinstance(index, slice) else present(found)

    def __iter__(self):
        return map(present, super().__iter__())


class WaryDict(dict, Reference):
    @property
    def wire(self):
        return encode(dict(super().items()))

    def __deepcopy__(self, memo):
        return WaryDict(deepcopy(dict(super().items()), memo))

    def __getitem__(self, key):
        return present(super().__getitem__(key))

    def get(self, key, default=None):
        return present(super().get(key, default))

    def values(self):
        return [self[key] for key in self]

    def items(self):
        return [(key, self[key]) for key in self]


def wary(value):
    """From 2.19, a plugin stops where it takes an undefined value out of a list or dict, even if it only asks its type."""
    if type(value) is list:
        members = [wary(member) for member in value]
        return WaryList(members) if any(isinstance(member, Absent) for member in members) else members
    if type(value) is dict:
        members = {key: wary(member) for key, member in value.items()}
        return WaryDict(members) if any(isinstance(member, Absent) for member in members.values()) else members
    return value
