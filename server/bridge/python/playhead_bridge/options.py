"""What a module takes, read from its documentation and its text. None of its code is run."""

import ast
import re

from ansible.plugins.loader import action_loader, fragment_loader, module_loader

QUOTED = re.compile(r"""["']([\w.+-]+)["']""")
OPTION = re.compile(r"""(\w+)["'\]]*\s*[=:]\s*(?:dict\(|\{)\s*(?:\)|\}|["']?(?:type|required|default|aliases|choices|no_log)\b)""")
LISTED = re.compile(r"""\b(?:aliases|choices)["']?\s*[=:]\s*[\[(]([^\])]*)""")
NAME = re.compile(r"""["']([A-Za-z_]\w*)["']|\b([A-Za-z_]\w*)=""")


def describe(name, collections):
    """None where there is no such module. `options` is None where it does not say what it takes."""
    module, action = (path_of(loader, name, collections) for loader in (module_loader, action_loader))
    if module is None and action is None:
        return None
    source = text_of(module)
    action_code = without_documentation(text_of(action))
    code = without_documentation(source) + action_code
    written = documented(name, collections) or (declared(source) if action is None else None)
    options = simplified(written)
    # Documentation may lag behind the spec in the code, and an action plugin may read any word that it holds.
    quoted = set(QUOTED.findall(" ".join([*LISTED.findall(code), action_code]))) - set(choices_in(options))
    words = {*OPTION.findall(code), *quoted}
    if options and (action or "free_form" in options):
        words.add("_raw_params")
    return {
        "options": options,
        "has_action": action is not None,
        "ignores_case": (module or "").endswith(".ps1"),
        "undocumented_options": sorted(words),
        "undocumented_choices": sorted(quoted),
        "facts": sorted({a or b for a, b in NAME.findall(code)}) if "ansible_facts" in code else [],
    }


def path_of(loader, name, collections):
    found = loader.find_plugin_with_context(name, collection_list=collections or None)
    return found.plugin_resolved_path if found.resolved else None


def text_of(path):
    if path is None:
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def without_documentation(source):
    return re.sub(r"""(?ms)^(?:DOCUMENTATION|EXAMPLES|RETURN)\s*=\s*[ru]?('{3}|"{3}).*?\1""", "", source)


def documented(name, collections):
    try:
        from ansible.utils.plugin_docs import get_plugin_docs

        found = module_loader.find_plugin_with_context(name, collection_list=collections or None)
        documentation = get_plugin_docs(found.resolved_fqcn, "module", module_loader, fragment_loader, False)[0]
        return documentation["options"]
    except Exception:
        # Documentation is optional, and a run never reads it.
        return None


def declared(source):
    """The `argument_spec` of a module, where it is written out in the call or in a variable that is used only there."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return None
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "AnsibleModule"]
    given = {keyword.arg: keyword.value for call in calls for keyword in call.keywords}
    if len(calls) != 1 or "add_file_common_args" in given or None in given:
        return None
    spec = given.get("argument_spec")
    if isinstance(spec, ast.Name):
        if sum(isinstance(node, ast.Name) and node.id == spec.id for node in nodes) != 2:
            return None
        values = [n.value for n in nodes if isinstance(n, ast.Assign) and getattr(n.targets[0], "id", "") == spec.id]
        spec = values[0] if values else None
    try:
        return literal(spec)
    except ValueError:
        return None


def literal(node):
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "dict" and not node.args:
        if all(keyword.arg for keyword in node.keywords):
            return {keyword.arg: literal(keyword.value) for keyword in node.keywords}
    if isinstance(node, ast.Dict) and all(node.keys):
        return {literal(key): literal(value) for key, value in zip(node.keys, node.values)}
    return ast.literal_eval(node)


def simplified(options):
    if not isinstance(options, dict) or not options:
        return None
    return {str(name): simplified_option(option if isinstance(option, dict) else {}) for name, option in options.items()}


def simplified_option(option):
    return {
        "type": str(option.get("type", "str")),
        "aliases": texts(option.get("aliases")),
        "choices": texts(option.get("choices")),
        "suboptions": simplified(option.get("suboptions") or option.get("options")),
    }


def texts(listed):
    return [str(each) for each in listed] if isinstance(listed, (list, tuple, dict)) else None


def choices_in(options):
    for option in (options or {}).values():
        yield from option["choices"] or []
        yield from choices_in(option["suboptions"])
