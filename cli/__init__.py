"""The `risk-odds` command: parsing and rendering, and no mathematics."""
