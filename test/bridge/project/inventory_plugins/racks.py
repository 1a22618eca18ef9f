from ansible.plugins.inventory import BaseInventoryPlugin

DOCUMENTATION = """
name: racks
options:
  plugin: {description: Its name., required: true}
  size: {description: How many hosts., type: int}
"""


class InventoryModule(BaseInventoryPlugin):
    NAME = "racks"

    def parse(self, inventory, loader, path, cache=True):
        super().parse(inventory, loader, path)
        self._read_config_data(path)
        inventory.add_group("rack")
        inventory.set_variable("rack", "power", 1.0)
        inventory.add_host("spare")
        for index in range(self.get_option("size")):
            inventory.add_host(f"slot{index}", group="rack")
            inventory.set_variable(f"slot{index}", "label", "{{ 6 * 7 }}")
