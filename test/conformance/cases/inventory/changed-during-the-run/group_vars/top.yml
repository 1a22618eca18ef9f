from_top: 2
