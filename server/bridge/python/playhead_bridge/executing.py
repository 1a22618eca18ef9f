"""Drives Ansible's task executor, whose shape changed in 2.21."""

from types import SimpleNamespace

from ansible.executor.task_executor import TaskExecutor

from .internals import VERSION, parameters_of

PARTS = """host host_name task job_vars task_vars play_context new_stdin loader shared_loader_obj final_q
variable_manager""".split()


class Executor(TaskExecutor):
    raised = False

    @staticmethod
    def check():
        parameters_of(TaskExecutor, PARTS)
        parameters_of(TaskExecutor._get_connection, ["self", "cvars", "templar", "current_connection"])
        if VERSION >= (2, 21):
            from ansible._internal._task import TaskContext

            parameters_of(TaskContext.create, PARTS)

    @classmethod
    def of(cls, parts, target, environment):
        executor = call_with(cls, parts)
        executor.target, executor.environment = target, environment
        return executor

    def _get_action_handler_with_module_context(self, *args, **keywords):
        # What an action raises is past the reach of `failed_when`, which Playhead evaluates.
        handler, context = super()._get_action_handler_with_module_context(*args, **keywords)
        run = handler.run

        def watched(*args, **keywords):
            self.raised = True
            result = run(*args, **keywords)
            self.raised = False
            return result

        handler.run = watched
        return handler, context

    def _get_connection(self, cvars, templar, current_connection):
        # `ssh` or `local` where Playhead holds the connection.
        carrier = self.target["carried_by"]
        if carrier is None:
            return super()._get_connection(cvars, templar, current_connection)
        connection = super()._get_connection(cvars, templar, "playhead")
        connection.transport = self._play_context.connection = carrier
        connection.ssh_options = self.target["ssh_options"]
        connection.leave_out_environment(self.environment)
        return connection


def call_with(function, parts):
    return function(**{name: parts[name] for name in parameters_of(function, PARTS)})


def execute(executor, parts):
    """The result, and what the action asked for outside it, as pairs of a kind and its details."""
    if VERSION < (2, 21):
        return executor.run(), []
    from ansible._internal._task import TaskContext
    from ansible._internal._worker._inventory_rpc import InventoryRPC

    changes = []

    def add_host(host):
        details = {"host_name": host.host_name, "groups": host.parent_group_names, "host_vars": host.host_vars}
        changes.append(["host", details])
        return True

    def add_group(_host, group):
        changes.append(["group", {"add_group": group.group_name, "parent_groups": group.parent_group_names}])
        return True

    # The real one would wait for a strategy, and there is none.
    InventoryRPC.get_client = staticmethod(lambda: SimpleNamespace(add_host=add_host, add_group=add_group))
    with call_with(TaskContext.create, parts):
        outcome = executor.run()
        for layer, variables in outcome.pending_changes.register_host_variables.items():
            changes.append([layer.name, variables])
        # It tells which options are secret, and may be exported only for callbacks.
        invocation = getattr(outcome, "invocation", None)
        return {"invocation": invocation, **outcome.as_result_dict(), "_ansible_no_log": bool(outcome.no_log)}, changes
