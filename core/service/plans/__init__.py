"""A plan, from its draft to its sign-off and its tasks."""
