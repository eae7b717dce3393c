"""Every change to the model. Commands, keys and the API are thin adapters over these."""
