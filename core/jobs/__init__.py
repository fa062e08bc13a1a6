"""Running stored work: in this process by default, shared between replicas on PostgreSQL."""
