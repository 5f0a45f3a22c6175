"""Formation and facing."""
