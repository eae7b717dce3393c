"""`herdrmux demo`: the real product, with stand-in agents, in a folder that goes afterwards."""
