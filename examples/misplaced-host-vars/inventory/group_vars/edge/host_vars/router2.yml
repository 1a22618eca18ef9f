vrfs: [GREEN, AMBER]
