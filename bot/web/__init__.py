"""The panel: its page in `static/`, and the routes that only that page calls."""
