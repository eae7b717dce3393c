"""`herdrmux doctor`."""
