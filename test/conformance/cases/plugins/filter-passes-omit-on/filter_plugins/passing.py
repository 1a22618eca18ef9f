from jinja2 import pass_context


@pass_context
def in_context(_context, value):
    return value


class FilterModule:
    def filters(self):
        return {"same": lambda value: value, "with_keys": lambda value, **more: {**value, **more}, "in_context": in_context}
