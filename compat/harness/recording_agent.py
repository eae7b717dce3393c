"""The stand-in agent, with a transcript like Claude Code's in ~/.claude. Its prompts:

    say TEXT     answer with it, without ever looking busy
    big          answer with 300 lines
    fail, quota  have a brief turn, and record its error only a second later
    serve        leave a shell running, and report that as work
    dispatch     leave a subagent running, until a file named `go` exists
    mute         show nothing and record nothing
    ... later    take the prompt only once a file named `go` exists
    /clear       start another conversation

Any other is the stand-in's. With the argument `--anonymous`, it keeps no record of its process.
"""

import base64
import json
import os
import sys
import threading
import time
import uuid
from pathlib import Path

if __package__:
    from compat.harness import stand_in_agent
else:
    import stand_in_agent

BIG = "\n".join(f"- finding {n}" for n in range(300))
ERROR = "API Error: 400 the-models-private-words"
_LATE_SECONDS = 1.2


class RecordingAgent(stand_in_agent.Agent):
    is_anonymous = False

    def __init__(self):
        super().__init__()
        self.folder = Path.home() / ".claude"
        for name in ("sessions", "projects/here"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        self.clear()

    def clear(self):
        self.id = str(uuid.uuid4())
        if not self.is_anonymous:
            record = json.dumps({"sessionId": self.id})
            (self.folder / f"sessions/{os.getpid()}.json").write_text(record)

    def record(self, kind, message, **more):
        stamps = {"sessionId": self.id, "cwd": os.getcwd(), "timestamp": time.time()}
        with (self.folder / f"projects/here/{self.id}.jsonl").open("a") as file:
            print(json.dumps({"type": kind, "message": message, **stamps, **more}), file=file)

    def reply(self, text, **more):
        usage = {"input_tokens": 100, "output_tokens": 20}
        message = {"id": str(uuid.uuid4()), "model": "mock", "content": text, "usage": usage}
        self.record("assistant", {**message, "stop_reason": "end_turn"}, **more)

    def leave_running(self, **job):
        self.record("user", {"content": [{"type": "tool_result"}]}, toolUseResult=job)
        self.reply("It runs.")

    def finish_subagent(self):
        while not Path("go").exists():
            time.sleep(0.05)
        notice = "<task-notification><task-id>sub</task-id><status>completed</status>"
        self.record("user", {"content": notice})
        self.reply("It has reported.")

    def prompt(self, text):
        verb, _, rest = text.partition(" ")
        if verb == "/clear":
            return self.clear()
        if verb == "mute":
            return None
        while rest == "later" and not os.path.exists("go"):
            time.sleep(0.02)
        self.record("user", {"content": text})
        if verb == "say":
            self.reply(rest)
        elif verb == "big":
            self.reply(BIG)
        elif verb in ("fail", "quota"):
            error = {"isApiErrorMessage": True, "error": "rate_limit" * (verb == "quota")}
            error["quotaLimits"] = {"resetsAt": time.time() + float(rest or 60)}
            threading.Timer(_LATE_SECONDS, self.reply, [ERROR], error).start()
        elif verb == "serve":
            self.leave_running(backgroundTaskId="server")
            words = base64.b64encode(b"1 shell still running").decode()
            for report in ("working:id=server", f"working:msg={words}"):
                os.write(1, f"\x1b]7501;state={report}\x1b\\".encode())
        elif verb == "dispatch":
            self.leave_running(isAsync=True, agentId="sub")
            threading.Thread(target=self.finish_subagent, daemon=True).start()
        else:
            return super().prompt(text)
        if verb != "say":
            self.doing = "Thinking"
            self.unshown, self.doing = self.frame(), ""
        self.said += (BIG if verb == "big" else rest).split("\n")
        return None


def command(*arguments):
    return ["env", "HERDR_AGENT=claude", sys.executable, "-S", __file__, *arguments]


if __name__ == "__main__":
    if sys.argv[1:2] == ["--anonymous"]:
        RecordingAgent.is_anonymous = bool(sys.argv.pop(1))
    stand_in_agent.Agent = RecordingAgent
    stand_in_agent.main()
