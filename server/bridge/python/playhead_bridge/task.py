"""Has Ansible run one module, with its action plugin, once. Loops, conditions and retries are Playhead's."""

import contextlib
import functools
import gc
import inspect
import sys
from types import SimpleNamespace

from ansible.executor.task_executor import TaskExecutor
from ansible.inventory.host import Host
from ansible.module_utils.connection import Connection
from ansible.playbook.block import Block
from ansible.playbook.play import Play
from ansible.playbook.play_context import PlayContext
from ansible.playbook.task import Task
from ansible.plugins import loader as plugins

from . import session
from .results import plain_result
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


class Executor(TaskExecutor):
    # `ssh` or `local` where Playhead holds the connection.
    carried_by = None

    def _get_connection(self, cvars, templar, current_connection):
        if self.carried_by is None:
            return super()._get_connection(cvars, templar, current_connection)
        connection = super()._get_connection(cvars, templar, "playhead")
        connection.transport = self._play_context.connection = self.carried_by
        connection.leave_out_environment(self.environment)
        return connection


@functools.cache
def warm_up():
    """Loads what every task needs, so that each worker inherits it."""
    Play.load({"hosts": "all"}, loader=session.files)
    plugins.connection_loader.get("playhead", class_only=True)
    plugins.shell_loader.get("sh", class_only=True)
    plugins.action_loader.get("ansible.legacy.normal", class_only=True)
    # The collector would touch, and so copy, every page in every worker.
    gc.freeze()


def run(action, args, keywords, environment, place, host, target):
    session.files.set_basedir(place["directory"])
    BridgedTask.search_path, BridgedTask.role_path = place["search_path"], place["role_path"]
    variables = scope("task", host["names"])
    delegate = target["name"] if target["name"] != host["name"] else None
    reached = scope("delegate", target["names"]) if delegate else variables
    prepare(reached, target)
    delegated = {"ansible_delegated_vars": {delegate: reached}} if delegate else {}
    variables.update(delegated)

    play = Play.load({"hosts": "all"}, loader=session.files)
    task = BridgedTask(block=Block(play=play))
    task.set_loader(session.files)
    fields = {**keywords, "action": action, "args": args, "delegate_to": delegate, "environment": [environment]}
    for name, value in fields.items():
        setattr(task, name, as_data(value))
    executor = create_executor(
        host=Host(host["name"]),
        task=task,
        job_vars=variables,
        play_context=PlayContext(play=play, passwords=session.passwords),
        loader=session.files,
        shared_loader_obj=plugins,
        final_q=SimpleNamespace(send_callback=lambda *_args, **_keywords: None),
        variable_manager=SimpleNamespace(get_delegated_vars_and_hostname=lambda *_: (delegated, delegate)),
    )
    executor.carried_by, executor.environment = target["carried_by"], environment
    try:
        result = executor.run()
    finally:
        session.files.cleanup_all_tmp_files()
        sockets.add(getattr(executor._connection, "socket_path", None))
    return {"result": plain_result(result), "interpreter": reached["ansible_facts"].get(INTERPRETER)}


def prepare(variables, target):
    # A fact, which the host chooses, must not name the program that is run.
    facts = {name: value for name, value in variables.get("ansible_facts", {}).items() if name != INTERPRETER}
    if target["interpreter"]:
        facts[INTERPRETER] = as_data(target["interpreter"])
    variables["ansible_facts"] = facts
    if target["is_controller"]:
        variables["ansible_python_interpreter"] = sys.executable
    if target["lacks_home"]:
        variables["ansible_remote_tmp"] = "/tmp"


def create_executor(**parts):
    """Its parameters differ between versions."""
    return Executor(**{name: parts.get(name) for name in inspect.signature(Executor).parameters})


def close_connections():
    for path in filter(None, sockets):
        # Another worker may have closed it.
        with contextlib.suppress(Exception):
            Connection(path).reset()
