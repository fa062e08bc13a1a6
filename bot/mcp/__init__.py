"""The tools for agents, by the Model Context Protocol. Import its modules only on first use."""
