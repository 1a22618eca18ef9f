"""From 2.19 on, Ansible's templates take only a plain dict of variables. This has them take `Variables` too."""

from .trust import MARKS_TEMPLATES
from .variables import Variables


def install():
    if not MARKS_TEMPLATES:
        return
    from ansible._internal._templating import _jinja_bits, _lazy_containers

    layers_of = _jinja_bits._flatten_and_lazify_vars

    class InTemplate(Variables):
        def __init__(self, variables):
            super().__init__(variables.path, variables)
            self.variables = variables

        def fetch(self, name):
            value = self.variables[name]
            if isinstance(value, Variables):
                return InTemplate(value)
            # What a plugin has put among the variables may be a template.
            return next(iter(layers_of({name: value})))[name]

    def layers(mapping):
        return [InTemplate(mapping)] if isinstance(mapping, Variables) else layers_of(mapping)

    _lazy_containers.register_known_types(Variables, InTemplate)
    _jinja_bits._flatten_and_lazify_vars = layers
