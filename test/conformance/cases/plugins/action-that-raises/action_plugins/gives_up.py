from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        if self._task.args.get("loudly"):
            raise AnsibleActionFail("raised")
        return {"failed": True, "msg": "returned"}
