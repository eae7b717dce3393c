"""What the agents do at each prompt of the guides, and a stand-in that does it."""

import subprocess

from compat.harness import resuming_agent

# By a prompt's first words, and with the fields that the scripted model takes.
REPLIES = {
    "Describe this project": {"text": "It is a small shop."},
    "Review the last commit": {"text": "The commit looks sound."},
    "Write the release notes": {"text": "The request was refused.", "status": 400},
    "Run the tests": {"action": "shell", "subject": "touch tested"},
    "Make the theme red": {"action": "shell", "subject": "sed -i s/grey/red/ theme.py"},
    "Make the theme blue": {"action": "shell", "subject": "sed -i s/grey/blue/ theme.py"},
    "Add a file of notes": {"action": "shell", "subject": "cp theme.py notes.txt"},
}


class GuideAgent(resuming_agent.ResumingAgent):
    def prompt(self, text):
        if text.startswith("/"):
            return super().prompt(text)
        reply = REPLIES.get(text, {"text": "Noted."})
        self.record("user", {"content": text})
        self.said += f"> {text}".split("\n")
        if "subject" in reply:
            self.asking, self.asked_at = [reply["subject"]], 0
            return None
        return self.work("Thinking", 0.3, lambda: self.end_turn(**reply))

    def press(self, key):
        if self.asking and key == "\r":
            subprocess.run(self.asking.pop(), shell=True, check=True)
            self.work("Running", 0.3, lambda: self.end_turn("All done."))
        else:
            super().press(key)

    def end_turn(self, text, status=200):
        self.said.append(f"● {text}")
        self.reply(text, isApiErrorMessage=status != 200)


def main():
    resuming_agent.ResumingAgent = GuideAgent
    resuming_agent.main()
