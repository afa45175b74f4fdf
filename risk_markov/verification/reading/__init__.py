"""From files as people write them to evidence: bytes, then cells, then roles, then numbers."""
