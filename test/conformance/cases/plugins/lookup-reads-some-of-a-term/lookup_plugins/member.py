from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **keywords):
        return [terms[0][terms[1]]]
