"""What Ansible may render. From 2.19 on, text is data unless marked; before, it was the other way round."""

import ansible.template

MARKS_TEMPLATES = hasattr(ansible.template, "trust_as_template")


def as_template(text):
    return ansible.template.trust_as_template(text) if MARKS_TEMPLATES else text


def as_data(value):
    if MARKS_TEMPLATES:
        return value
    from ansible.utils.unsafe_proxy import wrap_var

    return wrap_var(value)
