class TestModule:
    def tests(self):
        return {"holding": lambda mapping, key: key in mapping}
