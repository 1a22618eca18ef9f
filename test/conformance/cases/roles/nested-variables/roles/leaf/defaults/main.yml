shared: leaf
leaf_default: leaf
