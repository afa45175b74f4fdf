"""What every layer needs: errors, limits, progress reports and text files."""
