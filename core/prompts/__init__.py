"""What goes to a model and what comes back, as values. Nothing here calls one."""
