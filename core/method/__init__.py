"""Plans: their notations, the rules they must pass, and drafting them with a model."""
