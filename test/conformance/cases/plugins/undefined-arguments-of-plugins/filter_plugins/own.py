class FilterModule:
    def filters(self):
        return {
            "same": lambda value: value,
            "pick": lambda mapping, key: mapping[key],
            "either": lambda first, second: first or second,
            "texts": lambda values: [value for value in values if isinstance(value, str)],
            "as_text": str,
        }
