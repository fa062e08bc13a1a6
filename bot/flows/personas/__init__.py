"""Reading and editing the personas."""
