"""A client for the earfield audio server."""

from .channel import Value
from .client import Client, Refused
from .player import Player

__all__ = ["Client", "Player", "Refused", "Value"]
