"""Any game as a PettingZoo or Gymnasium environment. It needs the `rl` extra."""

try:
    from .encoding import Encoding
    from .hashing import hashed
    from .multi_agent import Environment, env
    from .policy import as_bot
    from .single_agent import SingleAgentEnv
except ModuleNotFoundError as error:
    message = f"The learning environments need {error.name}. Install Duckhall with its extra: duckhall[rl]"
    raise ModuleNotFoundError(message, name=error.name) from None

__all__ = ["Encoding", "Environment", "SingleAgentEnv", "as_bot", "env", "hashed"]
