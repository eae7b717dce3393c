def test_the_form_names_the_agents_and_the_result_names_the_way_in(shop):
    terminal = shop.mux.terminal("task", "new", "--cwd=shop")
    terminal.wait_for("Agents on your PATH: claude.")
    for label, text in (("Name:", "red"), ("Agent:", "claude"), ("Prompt:", "work on")):
        terminal.wait_for(label)
        terminal.type(f"{text}\r")
    terminal.wait_for("To watch, run `herdrmux`. There, prefix G")
