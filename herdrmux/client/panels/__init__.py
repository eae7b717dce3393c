"""The inbox and the sidebar, over the rosters of this machine and of others."""
