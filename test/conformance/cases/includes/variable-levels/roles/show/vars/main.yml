own: role-file
