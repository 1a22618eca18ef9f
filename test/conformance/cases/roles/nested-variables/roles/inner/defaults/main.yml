shared: inner
inner_default: inner
