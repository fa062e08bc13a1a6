"""Records to cards and forms. Views are pure."""
