shared: outer
outer_default: outer
