"""Set-up for the agents that LIVE does not install: python -m compat.agents.further_agents FOLDER

The command installs them below FOLDER, from their makers' packages.
compat.agents.live_further then checks them.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from compat.agents.model_adapter import start_adapter

NPM_PACKAGES = {
    "cline": ["cline@3.0.76"],
    "grok": ["@xai-official/grok@1.0.41"],
    "kilo": ["@kilocode/cli@7.7.7"],
    "kimi": ["@moonshot-ai/kimi-code@2.1.0"],
    "mastracode": ["mastracode@0.32.1"],
    "omp": ["@oh-my-pi/pi-coding-agent@18.2.3", "bun@1.5.0"],
}
PYPI_PACKAGES = {"hermes": "hermes-agent==0.19.0"}
KINDS = sorted({*NPM_PACKAGES, *PYPI_PACKAGES})


def install(folder, *kinds):
    for kind in kinds or KINDS:
        target = Path(folder, kind).absolute()
        if kind in PYPI_PACKAGES:
            subprocess.check_call(["uv", "venv", "--allow-existing", target])
            subprocess.check_call(["uv", "pip", "install", "-p", target, PYPI_PACKAGES[kind]])
        else:
            # Grok's installer would otherwise write to ~/.grok.
            env = {**os.environ, "GROK_HOME": str(target / "home")}
            command = ["npm", "install", "--prefix", target, "--save-exact", *NPM_PACKAGES[kind]]
            # One of Mastra Code's dependencies would fetch GPU libraries.
            subprocess.check_call(command + ["--ignore-scripts"] * (kind == "mastracode"), env=env)
            if kind == "cline":  # two of its packages claim the command, and npm 10 links neither
                subprocess.check_call(["npm", "rebuild", "--prefix", target, kind])


def settings(url, key):
    """By kind, the files below HOME and the variables that select the model and make it ask."""
    return {
        "cline": {
            ".cline/data/settings/providers.json": {
                "version": 1,
                "lastUsedProvider": "openai-compatible",
                "providers": {
                    "openai-compatible": {
                        "settings": {
                            "provider": "openai-compatible",
                            "apiKey": key,
                            "model": "mock",
                            "baseUrl": url,
                        },
                        "updatedAt": "2026-01-01T00:00:00.000Z",
                        "tokenSource": "manual",
                    }
                },
            },
        },
        "grok": {
            ".grok/config.toml": '[cli]\nauto_update = false\n[models]\ndefault = "mock"\n'
            f'[model.mock]\nmodel = "mock"\nbase_url = "{url}"\nenv_key = "OPENAI_API_KEY"\n',
        },
        "hermes": {
            ".hermes/config.yaml": "approvals:\n  mode: manual\nmodel:\n  provider: custom\n"
            f"  default: mock\n  base_url: {url}\n  api_key: {key}\n  context_length: 128000\n",
        },
        "kilo": {
            "$KILO_DISABLE_MODELS_FETCH": "1",
            "$KILO_DISABLE_DEFAULT_PLUGINS": "1",
            ".config/kilo/kilo.json": {
                "model": "mock/mock",
                "enabled_providers": ["mock"],
                "autoupdate": False,
                "snapshot": False,
                "permission": {"bash": "ask", "edit": "ask"},
                "provider": {
                    "mock": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": {"baseURL": url, "apiKey": key},
                        "models": {"mock": {}},
                    }
                },
            },
        },
        "kimi": {
            "$KIMI_MODEL_NAME": "mock",
            "$KIMI_MODEL_API_KEY": key,
            "$KIMI_MODEL_BASE_URL": url,
            "$KIMI_MODEL_PROVIDER_TYPE": "openai",
            ".kimi-code/config.toml": "",
        },
        "mastracode": {
            ".local/share/mastracode/settings.json": {
                "onboarding": {
                    "completedAt": "2026-01-01T00:00:00.000Z",
                    "version": 99,
                    "quietModePreferenceSelected": True,
                },
                "customProviders": [
                    {"name": "mock", "url": url, "apiKey": key, "models": ["mock"]}
                ],
                "models": {"modeDefaults": dict.fromkeys(("build", "plan", "fast"), "mock/mock")},
                "preferences": {"yolo": False},
            },
        },
        "omp": {
            ".omp/agent/models.yml": {
                "providers": {
                    "mock": {
                        "baseUrl": url,
                        "api": "openai-completions",
                        "apiKey": key,
                        "models": [{"id": "mock"}],
                    }
                }
            },
            ".omp/agent/config.yml": {
                "modelRoles": {"default": "mock/mock"},
                "tools": {"approvalMode": "always-ask"},
                "startup": {"setupWizard": False, "checkUpdate": False},
            },
        },
    }


def set_up(folder, kind):
    """Only under LIVE, whose HOME is thrown away."""
    assert "MOCK_LOG" in os.environ, "not isolated"
    programs = "bin" if kind in PYPI_PACKAGES else "node_modules/.bin"
    os.environ["PATH"] += f":{Path(folder, kind, programs)}"
    url = start_adapter(os.environ["OPENAI_BASE_URL"])
    wanted = settings(url, os.environ["OPENAI_API_KEY"])[kind]
    for name, content in wanted.items():
        if name.startswith("$"):
            os.environ[name[1:]] = content
        else:
            (path := Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content if isinstance(content, str) else json.dumps(content))


if __name__ == "__main__":
    install(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
