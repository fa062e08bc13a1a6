"""`magi gate`: the hook that holds a coding agent's plan until people have signed it off."""
