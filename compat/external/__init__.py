"""Other people's suites, configs and tools, run against herdrmux."""
