from_file: two
