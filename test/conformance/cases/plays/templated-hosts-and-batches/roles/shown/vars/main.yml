of_role: set
