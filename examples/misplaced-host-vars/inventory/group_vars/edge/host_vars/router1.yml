vrfs: [RED, BLUE]
