"""One module for each group of figures. Each has `measure(settings, report)`."""
