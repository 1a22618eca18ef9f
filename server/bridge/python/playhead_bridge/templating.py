"""Filters, tests and lookups written in Python."""

import jinja2
from ansible.plugins.loader import filter_loader, lookup_loader, test_loader
from ansible.template import Templar

from .absent import Absent, Undefined, present, wary
from .channel import ask
from .session import files
from .trust import MARKS_TEMPLATES, as_data, as_template
from .variables import Variables, scope
from .wire import Omit, encode

LOADERS = {"filter": filter_loader, "test": test_loader}
functions = {}


def find_plugin(kind, name):
    """The file that holds it, or None."""
    if kind == "lookup":
        return lookup_loader.find_plugin(name)
    plugin = jinja_plugin(LOADERS[kind], name)
    if plugin is None:
        return None
    functions[kind, name] = plugin.j2_function
    return plugin._original_path


def jinja_plugin(loader, name):
    if "." not in name and not MARKS_TEMPLATES:
        # Older versions know the plugins of a project only by listing them all.
        listed = [plugin for plugin in loader.all() if plugin._load_name in (name, f"ansible.legacy.{name}")]
        if listed:
            return listed[0]
    try:
        return loader.get(name)
    except KeyError:
        return None


def apply(kind, name, given, keywords, watched, stops):
    """The result, and those of the `watched` arguments that the plugin has changed, by their places."""
    before = {place: encode(given[place]) for place in watched}
    result = call(kind, name, given, keywords, stops)
    if type(result) in (jinja2.Undefined, jinja2.StrictUndefined, Undefined):
        # No argument has this number.
        result = Absent(-1)
    return [result, {place: given[place] for place in watched if encode(given[place]) != before[place]}]


def call(kind, name, given, keywords, stops):
    """`stops` says that something is undefined, under the rules from 2.19."""
    if (kind, name) not in functions:
        find_plugin(kind, name)
    function = functions[kind, name]
    value, *args = given
    takes_undefined = stops and any(getattr(function, mark, False) for mark in ("accept_args_markers", "accept_lazy_markers"))
    if not hasattr(function, "jinja_pass_arg") and not takes_undefined:
        try:
            if stops:
                return function(*all_wary(given), **dict(zip(keywords, all_wary(keywords.values()))))
            return function(*given, **keywords)
        except ReferenceError:
            # This is how Ansible says that a template must be rendering.
            pass
    return apply_in_template(kind, name, as_call([value, args, keywords]))


def all_wary(values):
    return [present(wary(value)) for value in values]


class Unrendered(list):
    """Before 2.19, a template takes this as it is, and does not go through its members."""

    __UNSAFE__ = True


def as_call(parts):
    return as_arguments(parts) if MARKS_TEMPLATES else Unrendered(as_arguments(parts))


def as_arguments(value):
    """As `as_data`, which would fetch all of `Variables`. `omit` becomes Ansible's own."""
    if isinstance(value, list):
        return [as_arguments(member) for member in value]
    if isinstance(value, Omit):
        return as_template("{{ omit }}")
    if isinstance(value, Absent) and MARKS_TEMPLATES:
        return as_template("{{ undef(hint='%s') }}" % value._undefined_hint)
    if isinstance(value, (Absent, Variables)):
        return value
    return {key: as_arguments(member) for key, member in value.items()} if isinstance(value, dict) else as_data(value)


def apply_in_template(kind, name, call):
    """For a plugin that wants Jinja's context or environment."""
    variables = scope("task", ask("variable", path=["task"])[1])
    variables["playhead_call"] = call
    operator = "|" if kind == "filter" else "is"
    applied = "playhead_call[0] %s %s(*playhead_call[1], **playhead_call[2])" % (operator, name)
    templar = Templar(loader=files, variables=variables)
    if not MARKS_TEMPLATES:
        # What such a template gives has been text, so the result takes another way.
        templar.template("{{ playhead_call.append(%s) }}" % applied)
        return call[-1]
    results = templar.template(as_template("{{ [%s] }}" % applied))
    # A list loses what is `omit`.
    return results[0] if results else Omit()


def lookup(name, terms, keywords, names, directory, stops):
    variables = scope("task", names)
    files.set_basedir(directory)
    plugin = lookup_loader.get(name, loader=files, templar=Templar(loader=files, variables=variables))
    terms, keywords = wary([terms, keywords]) if stops else [terms, keywords]
    try:
        found = plugin.run(as_data(terms), variables=variables, **as_data(keywords))
    finally:
        files.cleanup_all_tmp_files()
    if found is None:
        return []
    return [found] if isinstance(found, (str, bytes, dict, Absent)) else list(found)
