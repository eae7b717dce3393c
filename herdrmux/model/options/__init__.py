"""Options and hooks: their table, their kinds of value, and their scopes."""
