"""Which column plays which role, going by the caller, its heading and its first cells."""
