"""Past decisions: finding, counting, exporting and importing them."""
