"""A relay to the scripted model, for agents whose tools and prompts it does not know by name.

It speaks Chat Completions, on loopback.
"""

import json
import re
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from urllib.parse import urlsplit

# An agent's name for a tool, and the model's.
TOOLS = {
    **dict.fromkeys(
        ("terminal", "run_terminal_command", "execute_command", "run_commands"), "bash"
    ),
    **dict.fromkeys(("clarify", "ask", "ask_question"), "question"),
}
# Cline's tools take lists of text where the model gives something else.
ARGUMENTS = {
    "run_commands": lambda given: {"commands": [given["command"]]},
    "ask_question": lambda given: {**given, "options": [o["label"] for o in given["options"]]},
}
# The model takes whatever is in tags for context, not for the prompt.
_PROMPT_TAGS = re.compile(rb"</?user_(query|input)\b[^>]*>|</?user\b[^>]*>")

# What each request has after the model's last words, which is where an answer to a question shows.
heard = []


def start_adapter(model_url):
    """The URL to use in place of the model's."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Relay)
    server.model = urlsplit(model_url)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}{server.model.path}"


class _Relay(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.relay(None, {})

    def do_POST(self):
        body = json.loads(
            _PROMPT_TAGS.sub(b"", self.rfile.read(int(self.headers["Content-Length"])))
        )
        latest = takewhile(lambda each: each["role"] != "assistant", body.get("messages", [])[::-1])
        heard.extend(map(json.dumps, latest))
        own_names = {}
        for tool in (each.get("function", {}) for each in body.get("tools") or ()):
            if (name := tool.get("name")) in TOOLS:
                tool["name"], own_names[TOOLS[name]] = TOOLS[name], name
                tool["parameters"]["properties"] |= (
                    {"command": {}} if name == "run_commands" else {}
                )
        self.relay(json.dumps(body), own_names)

    def relay(self, body, own_names):
        with closing(HTTPConnection(self.server.model.netloc)) as model, suppress(ConnectionError):
            model.request(self.command, self.path, body)
            with model.getresponse() as reply:
                self.send_response(reply.status)
                self.send_header("Content-Type", reply.headers["Content-Type"])
                self.end_headers()
                for line in reply:
                    self.wfile.write(_in_own_names(line, own_names))


def _in_own_names(line, own_names):
    if not line.startswith(b"data: ") or b'"tool_calls": [' not in line:
        return line
    chunk = json.loads(line.removeprefix(b"data: "))
    call = chunk["choices"][0]["delta"]["tool_calls"][0]["function"]
    call["name"] = own_names.get(call["name"], call["name"])
    call["arguments"] = json.dumps(ARGUMENTS.get(call["name"], dict)(json.loads(call["arguments"])))
    return f"data: {json.dumps(chunk)}\n".encode()
