"""Playhead's variables as the dict that plugins expect. Each is fetched, already rendered, when it is first read."""

from collections.abc import ItemsView, KeysView, MutableMapping, ValuesView

from .absent import present, wary
from .channel import ask
from .trust import as_data, as_template
from .wire import DECODERS, Reference, decode, encode

PENDING = object()
LOCALHOST = ("localhost", "127.0.0.1", "::1")


class Variables(dict, Reference):
    """`path` leads to this dict from the scopes of the call, as in ["task", "hostvars", "web1"]."""

    def __init__(self, path, names):
        super().__init__(dict.fromkeys(names, PENDING))
        self.path = path

    @property
    def wire(self):
        return encode({name: self.member(name) for name in self})

    def __getitem__(self, name):
        return present(self.member(name))

    def member(self, name):
        value = super().__getitem__(name)
        if value is PENDING:
            value = self[name] = self.fetch(name)
        return value

    def fetch(self, name):
        kind, content = ask("variable", path=[*self.path, name])
        if kind == "names":
            return Variables([*self.path, name], content)
        if kind == "undefined":
            # As in Ansible, that is an error only for who renders it.
            label = name if name.isidentifier() else "a variable"
            return as_template("{{ undef(hint='%s reads something that is undefined') }}" % label)
        return as_data(wary(content) if kind == "partly undefined" else content)

    def __contains__(self, name):
        # As in Ansible, the implicit localhost is in `hostvars` without being listed there.
        return super().__contains__(name) or (self.path[1:] == ["hostvars"] and name in LOCALHOST)

    def __missing__(self, name):
        if name not in self:
            raise KeyError(name)
        return Variables([*self.path, name], ask("variable", path=[*self.path, name])[1])

    def __iter__(self):
        # Overriding this keeps dict() and update() from copying what is pending.
        return super().__iter__()

    def get(self, name, default=None):
        return self[name] if name in self else default

    def copy(self):
        twin = Variables(self.path, ())
        for name in self:
            twin[name] = dict.__getitem__(self, name)
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo):
        return self.copy()

    def __or__(self, other):
        twin = self.copy()
        twin.update(other)
        return twin

    def pop(self, name, *default):
        if name in self:
            self[name] = self[name]
        return super().pop(name, *default)

    def keys(self):
        return KeysView(self)

    def items(self):
        return ItemsView(self)

    def values(self):
        return ValuesView(self)

    setdefault = MutableMapping.setdefault


# Among the arguments of a filter or test.
DECODERS["variables"] = lambda parts: Variables(*decode(parts))


def scope(root, names):
    variables = Variables([root], names)
    # `omit` has done its work in Playhead, and `vars` would be a copy of everything.
    for name in ("omit", "vars"):
        dict.pop(variables, name, None)
    return variables
