both: outer-file
