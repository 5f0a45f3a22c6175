"""TOML that people write, read into typed values with every fault named."""
