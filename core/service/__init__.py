"""Every use case, and so every rule on who may do what. Entrances only parse, call and show."""
