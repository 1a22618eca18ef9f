shared_var: imported
imported_var: imported
