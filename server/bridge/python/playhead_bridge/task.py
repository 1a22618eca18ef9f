"""Has Ansible run one module, with its action plugin, once. Loops, conditions and retries are Playhead's."""

import contextlib
import functools
import gc
import os
import signal
from types import SimpleNamespace

from ansible import constants
from ansible.inventory.host import Host
from ansible.module_utils.connection import Connection
from ansible.playbook.block import Block
from ansible.playbook.play import Play
from ansible.playbook.play_context import PlayContext
from ansible.playbook.task import Task
from ansible.plugins import loader as plugins

from . import built, session
from .executing import Executor, execute
from .results import plain_result, registered_secrets
from .secret_options import secrets_among
from .trust import as_data
from .variables import scope

INTERPRETER = "discovered_interpreter_python"

# Those of connections that outlive a task, such as network_cli.
sockets = set()


class BridgedTask(Task):
    """Where it stands in the project is kept on the class, because plugins copy their task."""

    search_path = ()
    role_path = None

    def get_search_path(self):
        return list(self.search_path)

    def post_validate(self, templar):
        super().post_validate(templar)
        if self.role_path:
            self._role = SimpleNamespace(_role_path=self.role_path, get_name=lambda **_: "", _role_collection=None)


@functools.cache
def warm_up():
    """Loads what every task needs, so that each worker inherits it."""
    Executor.check()
    built.install()
    Play.load({"hosts": "all"}, loader=session.files)
    plugins.connection_loader.get("playhead", class_only=True)
    plugins.shell_loader.get("sh", class_only=True)
    plugins.become_loader.get("sudo", class_only=True)
    plugins.action_loader.get("ansible.legacy.normal", class_only=True)
    # The collector would touch, and so copy, every page in every worker.
    gc.freeze()


def run(action, args, keywords, environment, place, host, target):
    session.files.set_basedir(place["directory"])
    BridgedTask.search_path, BridgedTask.role_path = place["search_path"], place["role_path"]
    variables = scope("task", host["names"])
    delegate = target["name"] if target["delegated"] else None
    reached = scope("delegate", target["names"] or host["names"]) if delegate else variables
    prepare(reached, target)
    # Which options are secret shows in `invocation`, which from 2.21 on must be asked for.
    for entry in constants.config.get_configuration_definitions().get("INJECT_INVOCATION", {}).get("vars", []):
        variables[entry["name"]] = True
    delegated = {"ansible_delegated_vars": {delegate: reached}} if delegate else {}
    variables.update(delegated)

    play = Play.load({"hosts": "all"}, loader=session.files)
    task = BridgedTask(block=Block(play=play))
    task.set_loader(session.files)
    fields = {**keywords, "action": action, "args": args, "delegate_to": delegate, "environment": [environment]}
    for name, value in fields.items():
        setattr(task, name, as_data(value))
    parts = {
        "host": Host(host["name"]),
        "host_name": host["name"],
        "task": task,
        "job_vars": variables,
        "task_vars": variables,
        "play_context": PlayContext(play=play, passwords=session.passwords),
        "new_stdin": None,
        "loader": session.files,
        "shared_loader_obj": plugins,
        "final_q": SimpleNamespace(send_callback=lambda *_args, **_keywords: None),
        "variable_manager": SimpleNamespace(get_delegated_vars_and_hostname=lambda *_: (delegated, delegate)),
    }
    built.of_the_task.clear()
    executor = Executor.of(parts, target, environment)
    if target["carried_by"] is None:
        signal.signal(signal.SIGTERM, functools.partial(abandon, executor, os.getpid()))
    try:
        result, changes = execute(executor, parts)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        session.files.cleanup_all_tmp_files()
        socket = getattr(executor._connection, "socket_path", None)
        sockets.add(socket)
    secrets = registered_secrets([args, result])
    # The crash of a job is told by `async_status`, which does not know the job's options.
    if result.get("ansible_job_id") or (result.get("failed") and not result.get("invocation")):
        secrets += secrets_among(args, action, keywords.get("collections"), None if result.get("ansible_job_id") else result)
    return {
        "result": plain_result(result),
        "changes": changes,
        "raised": executor.raised,
        "socket": socket,
        "secrets": secrets,
        "interpreter": reached["ansible_facts"].get(INTERPRETER),
    }


def abandon(executor, pid, _number, _frame):
    """Cancel, where only one of Ansible's connections can reach the task's temporary folder on the host."""
    try:
        if os.getpid() == pid:
            signal.signal(signal.SIGTERM, lambda *_: None)
            os.killpg(0, signal.SIGTERM)
            handler = executor._handler
            handler._remove_tmp_path(handler._connection._shell.tmpdir)
    finally:
        os._exit(1)


def prepare(variables, target):
    # A fact, which the host chooses, must not name the program that is run.
    facts = {name: value for name, value in variables.get("ansible_facts", {}).items() if name != INTERPRETER}
    if target["interpreter"]:
        facts[INTERPRETER] = as_data(target["interpreter"])
    variables["ansible_facts"] = facts
    if target["lacks_home"]:
        variables["ansible_remote_tmp"] = "/tmp"
    if target["key_file"]:
        variables["ansible_private_key_file"] = as_data(target["key_file"])


def close_connections():
    for path in filter(None, sockets):
        close_connection(path)


def close_connection(path):
    # Another worker may have closed it.
    with contextlib.suppress(Exception):
        Connection(path).reset()
