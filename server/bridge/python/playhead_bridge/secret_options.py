"""
A module that has crashed has censored nothing, and has not told which of its options are secret. Its code tells which
are not: in code that speaks of `no_log` at all, every other option counts as one.
"""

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
from .results import plain_result, texts_in

ARCHIVE = re.compile(rb"UEsDB[\w+/=]*")
# These carry `no_log` out, and make no option secret.
MACHINERY = re.compile(r"ansible/module_utils/(?:basic\.py|errors\.py|secrets\.py|common/|_internal/)")


def secrets_among(args, name, collections, crash):
    """`crash` is the result that tells of it, or None where it is yet to come."""
    modules = {*map(text_of, [path_of(module_loader, name, collections), *of_the_task])}
    code = Declarations()
    for text in modules:
        code.read(text)
    for member, text in shared_code(modules):
        code.read(text, machinery=bool(MACHINERY.match(member)))
    found = code.secrets_in(args) if code.has_secrets else []
    said = crash and "\n".join(texts_in(plain_result(crash)))
    # Masking all that is in doubt would shred the rest of the run's output.
    return [text for text, certain in found if certain or said is None or may_quote(said, text)]


def may_quote(said, text):
    """By its longest word on any line, which no quoting alters."""
    longest = (max(re.findall(r"[A-Za-z0-9]+", line), key=len, default="") for line in text.splitlines() if line.strip())
    return any(word in said for word in longest)


def shared_code(modules):
    """The `module_utils` that were packed with these. Many modules take their options for signing in from there."""
    archives = list(packed())
    own = [files for files in archives if not modules.isdisjoint(files.values())]
    # An Ansible that alters a module as it packs it leaves only a guess.
    chosen = own or (archives if of_the_task else [])
    return {(member, text) for files in chosen for member, text in files.items() if "/module_utils/" in member}


def packed():
    for path in pathlib.Path(OF_THE_RUN).glob("*"):
        # Another worker may be writing it.
        with contextlib.suppress(OSError, ValueError, zipfile.BadZipFile):
            for encoded in ARCHIVE.findall(path.read_bytes())[:1]:
                with zipfile.ZipFile(io.BytesIO(base64.b64decode(encoded))) as archive:
                    yield {each: as_text(archive.read(each)) for each in archive.namelist()}


def as_text(data):
    """As `text_of` reads a file."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", errors="replace").read()


class Declarations:
    """What is written out of the options. Their depth is not told apart."""

    def __init__(self):
        self.plain, self.secret, self.nesting, self.choices = set(), set(), set(), {}
        self.has_secrets = False
        # Something sets `no_log` other than in the declaration of a named option, so it may be that of any.
        self.computed = False

    def read(self, text, machinery=False):
        try:
            nodes = list(ast.walk(ast.parse(text)))
        except (SyntaxError, ValueError, RecursionError):
            if "no_log" in text and not machinery:
                self.has_secrets = self.computed = True
            return
        declared = {spec for node in nodes for name, spec in members_of(node).items() if self.declare(name, spec)}
        if machinery:
            return
        settings = [(node, members_of(node)["no_log"]) for node in nodes if "no_log" in members_of(node)]
        hiding = [node for node, value in settings if not is_off(value) and "argument_spec" not in members_of(node)]
        # Such as `spec.setdefault("no_log", True)` and `module.no_log_values.add(…)`.
        keys = sum(not isinstance(node, ast.Call) for node, _ in settings)
        words = sum(isinstance(node, ast.Constant) and node.value == "no_log" for node in nodes)
        uses = {node for node in nodes if getattr(node, "attr", None) == "no_log_values"}
        other = words > keys or bool(uses.difference(*map(only_read_by, nodes)))
        self.computed |= other or not declared.issuperset(hiding)
        self.has_secrets |= other or bool(hiding)

    def declare(self, name, spec):
        if not is_written_out(spec):
            return False
        settings = members_of(spec)
        names = [name, *constants_in(settings.get("aliases"))]
        (self.plain if is_off(settings.get("no_log", ast.Constant(False))) else self.secret).update(names)
        for each in names:
            self.choices.setdefault(each, []).extend(constants_in(settings.get("choices")))
        if "options" in settings:
            self.nesting.update(names)
        return True

    def secrets_in(self, given):
        """The texts of the options that may be secret, at any depth, each with whether it is declared so."""
        if isinstance(given, Mapping):
            for name, value in given.items():
                if name not in self.secret and value in self.choices.get(name, []):
                    continue
                if name in self.secret or name not in self.plain or self.computed:
                    yield from ((text, name in self.secret) for text in texts_in([value, *as_dicts(value)]))
                if name not in self.secret and (name in self.nesting or name not in self.plain):
                    yield from self.secrets_in(value)
        elif isinstance(given, (list, tuple)):
            for member in given:
                yield from self.secrets_in(member)
        elif isinstance(given, str):
            yield from self.secrets_in(list(as_dicts(given)))


def members_of(node):
    """Of `dict(a=...)`, `{"a": ...}` or `spec["a"] = ...`."""
    if isinstance(node, ast.Call):
        return {keyword.arg: keyword.value for keyword in node.keywords}
    if isinstance(node, ast.Assign):
        pairs = [(getattr(target, "slice", None), node.value) for target in node.targets]
    else:
        pairs = zip(node.keys, node.values) if isinstance(node, ast.Dict) else []
    return {key.value: value for key, value in pairs if isinstance(key, ast.Constant)}


def only_read_by(node):
    if isinstance(node, ast.If):
        return [node.test]
    censors = isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("sanitize_keys", "remove_values")
    return node.args if censors else []


def is_written_out(node):
    """A dict that takes no members from another."""
    if isinstance(node, ast.Dict):
        return all(isinstance(key, ast.Constant) for key in node.keys)
    is_dict = isinstance(node, ast.Call) and getattr(node.func, "id", None) == "dict"
    return is_dict and not node.args and all(keyword.arg for keyword in node.keywords)


def is_off(node):
    return isinstance(node, ast.Constant) and not node.value


def constants_in(node):
    return [each.value for each in getattr(node, "elts", []) if isinstance(each, ast.Constant)]


def as_dicts(value):
    """A module takes JSON, Python's notation or `a=1 b=2` for a dict."""
    if isinstance(value, (Mapping, list, tuple)):
        for member in value.values() if isinstance(value, Mapping) else value:
            yield from as_dicts(member)
    elif isinstance(value, str) and value.startswith("{"):
        for parse in (json.loads, ast.literal_eval):
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError):
                yield parse(value)
    elif isinstance(value, str) and re.match(r"\w+=", value):
        pairs = re.findall(r"""(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s,]*))""", value)
        yield {name: "".join(texts) for name, *texts in pairs}
