shared: imported
imported_default: imported
