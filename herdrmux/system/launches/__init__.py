"""Reading how an agent was started, and starting it that way again."""
