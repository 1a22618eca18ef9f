shared_var: outer
outer_var: outer
