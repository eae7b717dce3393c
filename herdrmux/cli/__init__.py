"""The `herdrmux` command. This package is imported on every call: keep it light."""
