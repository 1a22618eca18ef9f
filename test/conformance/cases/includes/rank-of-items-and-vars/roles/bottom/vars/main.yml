origin: the dependency's file
