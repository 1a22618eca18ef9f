"""A module that has crashed has censored nothing, and has not told which of its options are secret. Its code tells."""

import ast
import base64
import contextlib
import io
import json
import pathlib
import re
import zipfile
from collections.abc import Mapping

from ansible.plugins.loader import module_loader

from .built import OF_THE_RUN, of_the_task
from .options import path_of, text_of
from .results import texts_in

ARCHIVE = re.compile(rb"UEsDB[\w+/=]*")


def secrets_among(args, name, collections):
    texts = {*map(text_of, [path_of(module_loader, name, collections), *of_the_task]), *shared_code()}
    return list(values_of({option for text in texts for option in declared_secret(text)}, args))


def shared_code():
    """The `module_utils` of all modules that this run has packed. Many take their options for signing in from there."""
    for path in pathlib.Path(OF_THE_RUN).glob("*"):
        # Another worker may be writing it.
        with contextlib.suppress(OSError, ValueError, zipfile.BadZipFile):
            for encoded in ARCHIVE.findall(path.read_bytes())[:1]:
                with zipfile.ZipFile(io.BytesIO(base64.b64decode(encoded))) as archive:
                    members = [each for each in archive.namelist() if "/module_utils/" in each]
                    yield from (archive.read(each).decode(errors="replace") for each in members)


def declared_secret(text):
    """The options, with their aliases, that have `no_log`."""
    try:
        nodes = list(ast.walk(ast.parse(text))) if "no_log" in text else []
    except (SyntaxError, ValueError):
        return
    for option, spec in (pair for node in nodes for pair in members_of(node).items()):
        settings = members_of(spec)
        if getattr(settings.get("no_log"), "value", None) is True:
            yield option
            yield from (alias.value for alias in getattr(settings.get("aliases"), "elts", []) if isinstance(alias, ast.Constant))


def members_of(node):
    """Of `dict(a=...)`, `{"a": ...}` or `spec["a"] = ...`."""
    if isinstance(node, ast.Call):
        return {keyword.arg: keyword.value for keyword in node.keywords}
    if isinstance(node, ast.Assign):
        pairs = [(getattr(target, "slice", None), node.value) for target in node.targets]
    else:
        pairs = zip(node.keys, node.values) if isinstance(node, ast.Dict) else []
    return {key.value: value for key, value in pairs if isinstance(key, ast.Constant)}


def values_of(names, given):
    """The texts that these options have, at any depth."""
    if isinstance(given, Mapping):
        for name, value in given.items():
            yield from texts_in(value) if name in names else values_of(names, value)
    elif isinstance(given, (list, tuple)):
        for member in given:
            yield from values_of(names, member)
    elif isinstance(given, str) and given.startswith("{"):
        # A module takes this for a dict.
        for parse in (json.loads, ast.literal_eval):
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError):
                yield from values_of(names, parse(given))
