from jinja2 import pass_context


def of_hosts(hosts, hostvars, name="zone"):
    return {host: hostvars[host].get(name, "none") for host in hosts}


def of_each(listed, name):
    return [variables[name] for variables in listed]


@pass_context
def in_context(_context, variables, name):
    return variables[name]


class FilterModule:
    def filters(self):
        return {"of_hosts": of_hosts, "of_each": of_each, "in_context": in_context}
