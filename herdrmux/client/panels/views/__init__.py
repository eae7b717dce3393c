"""How the inbox looks, as lines of styled text. Nothing here touches a terminal or a clock."""
