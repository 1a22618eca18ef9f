shared_var: inner
inner_var: inner
