"""The council, the method and the ledger. Nothing here knows of chat."""
