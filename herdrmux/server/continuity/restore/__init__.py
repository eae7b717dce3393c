"""Snapshots on disk, and making sessions from them or from an import."""
