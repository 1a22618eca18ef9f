class FilterModule:
    def filters(self):
        return {"take": lambda container, key: container.pop(key)}
