shared_var: leaf
leaf_var: leaf
