"""Renders text with the task's variables, sends it to the host and fetches it back."""

from ansible.plugins.action import ActionBase

try:
    from ansible.template import trust_as_template
except ImportError:
    trust_as_template = str


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        args = self._task.args
        text = self._templar.template(trust_as_template("{{ greeting }} {{ hostvars[inventory_hostname].scratch }} {{ hostile }}"))
        self._transfer_data(args["there"], text)
        self._connection.fetch_file(args["there"], args["back"])
        return {"changed": True, "everything": len(dict(task_vars))}
